"""Tests how clouds, detections and transforms reach the scene."""

from dataclasses import replace

import numpy as np
import pytest
from ground3d_msgs.msg import Grounding
from rclpy.qos import DurabilityPolicy, QoSProfile, qos_profile_sensor_data
from sensor_msgs.msg import PointCloud2
from std_msgs.msg import String
from support.ros_client import RosClient, cloud_message, detections_message, tf_message
from tf2_msgs.msg import TFMessage
from vision_msgs.msg import Detection3DArray

from ground3d.geometry.cloud import Cloud

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
ROOM = Cloud(np.random.default_rng(0).uniform((-1, -1, 0), (5, 4, 2), (500, 3)).astype(np.float32))


def ask_until(client, command, condition):
    return client.wait_for(lambda: condition(result := client.ask(command)) and result)


@pytest.fixture(scope="module")
def client(furniture_file):
    with RosClient(objects_file=furniture_file, transform_timeout=60) as client:
        yield client.start()


def test_a_command_is_answered_against_all_that_arrived_before_it(client, furniture):
    version = client.ask("the sofa").scene_version
    large = cloud_message(Cloud(np.tile(ROOM.xyz, (2000, 1))))
    client.publisher(Detection3DArray, "objects")
    client.publish("points", large)
    for step in range(1, 30):
        client.publisher(Detection3DArray, "objects").publish(
            detections_message([replace(furniture.with_id(4), center=(step / 100, 3.0, 0.4))])
        )
    client.publish_objects([replace(furniture.with_id(4), center=(0.3, 3.0, 0.4))])
    result = client.ask("the sofa")

    assert result.candidates[0].pose.position.x == pytest.approx(0.3)
    assert version + 2 <= result.scene_version <= version + 31  # those that queue up are merged


def test_detections_and_the_command_behind_them_wait_for_a_late_transform(client, furniture):
    client.publisher(TFMessage, "tf")
    client.publish_objects([replace(furniture[0], id=9, detected_label="piano")], frame="/camera")
    client.send("the piano")
    client.publish("tf", tf_message("camera", (2.5, 0, 0)))
    (result,) = client.wait_for(lambda: [each for each in client.results if each.command == "the piano"])

    assert client.pose_of(result).pose.position.x == pytest.approx(2.5)


def test_bad_messages_get_a_line_each_and_the_scene_stays(client, furniture):
    before = client.ask("the desk")
    truncated = cloud_message(ROOM)
    truncated.data = truncated.data[:-5]
    negative, not_a_number = detections_message([furniture[0]]), detections_message([furniture[0]])
    negative.detections[0].bbox.size.x = -1.0
    not_a_number.detections[0].bbox.center.position.x = float("nan")
    faults = [
        ("points", truncated, "truncated"),
        ("points", cloud_message(Cloud()), "empty"),
        ("objects", negative, "negative"),
        ("objects", not_a_number, "NaN"),
    ]
    for topic, message, cause in faults:
        earlier = len(client.log)
        client.publish(topic, message)
        client.publish(topic, message)
        after = client.ask("the desk")

        (warning,) = (line for line in client.log[earlier:].splitlines() if "[INFO]" not in line)
        assert f"'{topic}'" in warning
        assert cause in warning
        assert (after.outcome, after.scene_version) == (Grounding.FOUND, before.scene_version)


def test_a_map_of_another_room_is_named_as_the_cause_until_it_is_replaced(client):
    client.publish_cloud(Cloud(ROOM.xyz + 100))
    result = client.ask("the desk")
    assert result.outcome == Grounding.NO_SCENE
    assert "outside the cloud" in result.explanation

    client.publish_cloud(ROOM)
    assert client.ask("the desk").outcome == Grounding.FOUND


def test_what_was_latched_before_the_start_arrives_but_a_latched_command_does_not(furniture):
    with RosClient(transform_timeout=60) as client:
        latch = client.node.create_publisher
        latch(TFMessage, "tf_static", LATCHED).publish(tf_message("room", (0.5, 0, 0)))
        latch(Detection3DArray, "objects", LATCHED).publish(detections_message(furniture, "room"))
        latch(String, "command", LATCHED).publish(String(data="the desk"))
        maps = latch(PointCloud2, "points", LATCHED)
        maps.publish(cloud_message(ROOM))
        client.start()

        result = ask_until(client, "the sofa", lambda result: result.scene_version == 2)
        assert result.candidates[0].pose.position.x == pytest.approx(0.5)
        assert "the desk" not in [result.command for result in client.results]

        client.wait_for(lambda: maps.get_subscription_count() == 2)
        maps.publish(cloud_message(ROOM))
        ask_until(client, "the sofa", lambda result: result.scene_version > 2)
        assert client.ask("the sofa").scene_version == 3  # once, though it matches two subscriptions


def test_a_best_effort_sensor_arrives(client):
    version = client.ask("the sofa").scene_version
    sensor = client.node.create_publisher(PointCloud2, "points", qos_profile_sensor_data)
    client.wait_for(sensor.get_subscription_count)
    timer = client.node.create_timer(0.1, lambda: sensor.publish(cloud_message(ROOM)))
    result = ask_until(client, "the sofa", lambda result: result.scene_version > version)
    client.node.destroy_timer(timer)

    assert result.outcome == Grounding.FOUND


def test_without_a_scene_the_result_says_what_is_missing(furniture, tmp_path):
    # Simulated time stands still here, since nothing publishes /clock.
    with RosClient(objects_file=tmp_path / "gone.json", transform_timeout=0.1, use_sim_time=True) as client:
        result = client.start().ask("the sofa")
        assert result.outcome == Grounding.NO_SCENE
        assert "gone.json" in result.explanation

        client.publish("tf", tf_message("odom", (1.0, 0, 0)))
        client.publish_objects(furniture, frame="base_link")
        result = client.ask("the sofa")
        assert result.outcome == Grounding.NO_TRANSFORM
        assert "base_link" in result.explanation
        assert "odom" in result.explanation

        client.publish_objects(furniture)
        result = client.ask("the sofa")
        assert (result.outcome, result.header.stamp.sec) == (Grounding.FOUND, 0)


def test_the_librarys_warnings_reach_the_log_and_diagnostics(furniture):
    with RosClient() as client:
        client.start()
        client.publish_objects([*furniture, replace(furniture[0], id=9, detected_label="56", center=(5.0, 5.0, 0.4))])
        client.health("scene", lambda status: "'class_names'" in status.message)
        texts = [each for each in client.markers_of(client.ask("the sofa")) if each.text]
        assert "'class_names'" in client.log
    assert texts
    assert all(0 < each.scale.x < each.scale.z for each in texts)  # at 0, RViz draws a space a metre wide
