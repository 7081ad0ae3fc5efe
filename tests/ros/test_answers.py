"""Tests what the node publishes for a command."""

import json
from math import cos, dist, isnan, sin

import numpy as np
import pytest
from ground3d_msgs.msg import Grounding
from support.ros_client import NODE_ENVIRONMENT, RosClient
from visualization_msgs.msg import Marker

from ground3d import Grounder, Scene
from ground3d.drawing.answer import draw_answer

NEAR_CHAIR = "the chair closest to the desk"


def xyz(message):
    return message.x, message.y, message.z


@pytest.fixture(scope="module")
def client(furniture_file):
    with RosClient(objects_file=furniture_file) as client:
        yield client.start(views=True)


def test_a_table_may_be_named_from_the_home_folder(furniture_file, monkeypatch):
    monkeypatch.setitem(NODE_ENVIRONMENT, "HOME", str(furniture_file.parent))
    with RosClient(objects_file=f"~/{furniture_file.name}") as client:
        assert client.start().ask(NEAR_CHAIR).outcome == Grounding.FOUND


def test_a_real_scan_and_a_sentence_give_the_box_by_geometry(data):
    table = data / "objects/truth/scene0050_00.json"
    scene = Scene.load(cloud=data / "scans/scene0050_00.ply", objects=table)
    rows = json.loads(table.read_text())
    laptops = [row for row in rows if row["target"] == "laptop"]
    (printer,) = (row["bbox_3d"] for row in rows if row["target"] == "printer")
    farthest = max(laptops, key=lambda row: dist(row["bbox_3d"][:3], printer[:3]))
    assert len(laptops) > 1

    with RosClient(objects_file=table) as client:
        client.start()
        client.publish_cloud(scene.cloud)
        result = client.ask("the laptop farthest from the printer")
        pose, markers = client.pose_of(result), client.markers_of(result)

    assert (result.outcome, result.decided_by, result.fallback) == (Grounding.FOUND, "geometry", "")
    assert result.scene_version == 2  # the table, then the cloud
    assert result.candidates[0].id == farthest["bbox_id"]
    (box,) = (marker for marker in markers if marker.ns == "target")
    assert (pose.header.frame_id, box.header.frame_id, box.type) == ("map", "map", Marker.CUBE)
    assert xyz(pose.pose.position) == pytest.approx(farthest["bbox_3d"][:3])
    assert (*xyz(box.pose.position), *xyz(box.scale)) == pytest.approx(farthest["bbox_3d"])


def test_the_result_holds_the_librarys_answer(client, furniture):
    answer = Grounder().ground(Scene(objects=furniture), NEAR_CHAIR)
    result = client.ask(NEAR_CHAIR)

    assert result.outcome == Grounding.FOUND
    assert [(item.id, item.probability) for item in result.candidates] == [
        (item.id, pytest.approx(item.probability)) for item in answer.candidates
    ]
    chair, (desk,) = result.candidates[0], result.anchors
    assert (chair.id, chair.label, xyz(chair.size)) == (2, "chair", (0.5, 0.6, 0.9))
    assert (chair.pose.orientation.z, chair.pose.orientation.w) == pytest.approx((sin(0.25), cos(0.25)))
    assert desk.label == "desk"
    assert isnan(desk.probability)
    assert result.explanation == answer.explanation
    timed = {timing.stage for timing in result.timings} - {"delivery"}  # which a busy machine adds
    assert timed == answer.timings.keys() | {"scene", "approach"}
    assert client.pose_of(result).pose == chair.pose


@pytest.mark.parametrize(
    ("command", "outcome", "namespaces", "cause"),
    [
        ("the chair", Grounding.AMBIGUOUS, {"rival", "rival_label"}, "chair"),
        ("the giraffe", Grounding.NOT_FOUND, set(), ""),
        ("", Grounding.BAD_REQUEST, set(), "empty"),
        ("chair " * 400, Grounding.BAD_REQUEST, set(), "max_command_length"),
    ],
    ids=["ambiguous", "not found", "empty", "too long"],
)
def test_any_other_outcome_clears_the_target_and_gives_no_pose(client, command, outcome, namespaces, cause):
    result = client.ask(command)
    first, *others = client.markers_of(result)
    client.pose_of(client.ask("the sofa"))  # poses keep their order, so one for `result` would be here by now

    assert result.outcome == outcome
    assert cause in result.explanation
    assert "\n" not in result.explanation
    assert first.action == Marker.DELETEALL
    assert {marker.ns for marker in others} == namespaces
    assert result.header not in [pose.header for pose in client.poses]


def test_the_view_is_the_picture_of_the_answer(client, furniture):
    scene = Scene(objects=furniture)
    expected = draw_answer(scene, Grounder().ground(scene, NEAR_CHAIR))
    view = client.view_of(client.ask(NEAR_CHAIR))

    assert (view.encoding, view.step) == ("rgb8", 3 * view.width)
    assert np.array_equal(np.reshape(view.data, (view.height, view.width, 3)), expected)


def test_each_command_of_a_burst_gets_exactly_one_result(client):
    commands = [f"the sofa {number}" for number in range(300)]
    earlier = len(client.results)
    for command in commands:
        client.send(command)
    client.wait_for(lambda: len(client.results) >= earlier + len(commands))
    client.ask("the desk")

    results = client.results[earlier:-1]
    assert sorted(result.command for result in results) == sorted(commands)
    assert len({result.request_id for result in results}) == len(commands)
