"""Tests that the real node loses nothing: at shutdown, on a full disk, beside other programs, and in a flood."""

import os
import resource
import signal
from dataclasses import replace
from itertools import count

import numpy as np
import pytest
from diagnostic_msgs.msg import DiagnosticStatus
from ground3d_msgs.msg import Grounding
from ground3d_msgs.srv import RenameObject
from rclpy.serialization import serialize_message
from support.office import office
from support.ros_client import RosClient, detections_message, tf_message
from tf2_msgs.msg import TFMessage
from vision_msgs.msg import Detection3DArray

from ground3d import Scene
from ground3d.io.detections import decode_detections
from ground3d.io.detections_cdr import read_detections


def label_in(path):
    return Scene.load(path).objects.with_id(1).label


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_map_that_has_just_come_is_saved_at_shutdown(number, tmp_path):
    room, path = office(), tmp_path / "room.scene"
    with RosClient(scene_file=path) as client:
        client.start()
        client.publish_cloud(room.cloud)
        client.publish_objects(room.objects)
        assert client.stop(number) == 0
    saved = Scene.load(path)
    np.testing.assert_array_equal(saved.cloud.xyz, room.cloud.xyz)
    assert len(saved.objects) == len(room.objects)


def test_a_failed_save_shows_and_is_tried_again_and_only_a_real_change_blocks_one(furniture, tmp_path):
    path = tmp_path / "room.scene"
    with RosClient(scene_file=path) as client:
        client.start()
        client.publish_cloud(office().cloud)
        client.publish_objects(furniture)
        client.wait_for(lambda: path.exists() and Scene.load(path).objects)  # unasked

        os.utime(path, (0, 0))
        assert client.call("rename_object", RenameObject, id=1, label="Al").success
        assert label_in(path) == "Al"

        # A limit on the size of the node's files stands in for a full disk.
        limits = resource.prlimit(client.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(client.process.pid, resource.RLIMIT_FSIZE, (path.stat().st_size // 2, limits[1]))
        reply = client.call("rename_object", RenameObject, id=1, label="Bob")
        assert (reply.success, label_in(path)) == (False, "Al")
        status = client.health("scene", lambda status: status.level == DiagnosticStatus.ERROR)
        assert all(f"Can't write {path}" in text for text in (reply.message, status.message, client.log))
        resource.prlimit(client.process.pid, resource.RLIMIT_FSIZE, limits)
        client.health("scene", lambda status: status.level != DiagnosticStatus.ERROR)
        assert label_in(path) == "Bob"

        Scene.load(path).rename(1, "Theirs").save(path)
        assert not client.call("rename_object", RenameObject, id=1, label="Ours").success
        assert client.stop() == 1
    assert (label_in(path), label_in(tmp_path / "room-unsaved.scene")) == ("Theirs", "Ours")


def test_serialised_detections_read_as_ros_reads_them(furniture):
    rows = [replace(item, id=10**item.id, detected_label="é" * item.id) for item in furniture]
    message = detections_message(rows, "camera", 12.5)
    ours = read_detections(serialize_message(message)).message()
    assert list(decode_detections(ours, 10)) == list(decode_detections(message, 10))
    assert (ours.header.frame_id, ours.header.stamp.sec, ours.header.stamp.nanosec) == ("camera", 12, 500_000_000)


def test_a_backlog_is_merged_and_an_object_that_was_seen_once_is_in_it(furniture):
    chairs = [replace(furniture[1], id=number, center=(number % 30, number // 30, 0.4)) for number in range(450)]
    data = serialize_message(detections_message(chairs))
    with RosClient(transform_timeout=60) as client:
        client.start()
        client.publisher(TFMessage, "tf")
        publisher = client.publisher(Detection3DArray, "objects")
        # The rest queue up behind this one, which waits for its transform.
        client.publish_objects([replace(furniture[0], id=900, center=(0, -5, 0.4))], frame="camera")
        for number in range(30):
            publisher.publish(data)
            if number == 10:
                client.publish_objects([replace(furniture[3], id=901, center=(5, -5, 0.4))])
        client.publish_objects(chairs[:1])
        client.health("topics", lambda status: "s behind 'objects'" in status.message)
        client.publish("tf", tf_message("camera"))
        result = client.ask("the sofa")

        assert (result.outcome, result.candidates[0].id) == (Grounding.FOUND, 901)
        assert result.scene_version < 10
        assert client.health("scene").values["objects"] == "452"


def test_commands_overtake_detections_that_keep_coming(furniture):
    with RosClient(transform_timeout=2) as client:
        client.start().publish_objects(furniture)
        publisher = client.publisher(Detection3DArray, "objects")
        unplaceable = detections_message(furniture, "camera")  # each holds up the next until its own timeout
        client.node.create_timer(0.05, lambda: publisher.publish(unplaceable))
        client.wait_for(lambda: "Ignored input from 'objects'" in client.log)

        def is_overtaken():
            """Return whether a command was answered before the detection that was sent ahead of it was applied."""
            x = next(places)
            client.publish_objects([replace(furniture.with_id(4), center=(x, 3.0, 0.4))])
            return client.ask("the sofa").candidates[0].pose.position.x != pytest.approx(x)

        places = count(0.01, 0.01)
        client.wait_for(is_overtaken)
