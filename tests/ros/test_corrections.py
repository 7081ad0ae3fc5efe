"""Corrects the real node's objects by service and by voice, while it detects, and after it is killed."""

import signal

import pytest
from geometry_msgs.msg import Point, Pose, Vector3
from ground3d_msgs.msg import Grounding
from ground3d_msgs.srv import AddObject, DeleteObject, MergeObjects, MoveObject, RenameObject
from support.color_models import ColorModels, detect_in_frames
from support.ros_camera import detection_process, object_count, publish_frame
from support.ros_client import RosClient
from support.tiny_detector import save_tiny_owl
from support.world import CHAIR, DESK, tour

from ground3d import Scene
from ground3d.settings import SceneSettings


def box(x, y, size=0.5):
    return {"pose": Pose(position=Point(x=x, y=y, z=0.25)), "size": Vector3(x=size, y=size, z=0.5)}


def found(client, command):
    result = client.ask(command)
    return result.candidates[0].id if result.outcome == Grounding.FOUND else None


def test_names_outlive_more_frames_and_a_kill(tmp_path):
    scene = Scene.from_snapshot(
        detect_in_frames(tour([CHAIR, DESK]), ColorModels(SceneSettings(image_text_model="none")))
    )
    scene.save(tmp_path / "room.scene")
    ids = {item.label: item.id for item in scene.objects}
    settings = {"detector": save_tiny_owl(tmp_path / "model"), "min_score": 0.5, "scene_file": tmp_path / "room.scene"}
    settings |= {"detect": True, "image_text_model": "none", "segmenter": "none"}
    with RosClient(**settings) as client:
        client.start()
        assert client.call("rename_object", RenameObject, id=ids["desk"], label="Anna's desk").success
        assert "is now called 'Bertha'" in client.ask("Call the red chair Bertha").explanation
        for frame in tour([CHAIR, DESK], start=100.0):
            publish_frame(client, frame)
        process = detection_process(client)
        client.wait_for(lambda: object_count(client, process) > len(scene.objects), timeout=300)
        assert client.call("save_scene").success
        client.stop(signal.SIGKILL)
    with RosClient(**settings) as client:
        client.start()
        assert (found(client, "go to Bertha"), found(client, "go to Anna's desk")) == (ids["chair"], ids["desk"])


@pytest.mark.parametrize("source", ["topic", "objects_file"])
def test_each_edit_answers_at_once_and_is_saved_unasked(source, furniture, furniture_file, tmp_path):
    settings = {"scene_file": tmp_path / "room.scene"} | ({} if source == "topic" else {source: furniture_file})

    def check(client):
        if source == "topic":
            client.publish_objects(furniture)
        assert [found(client, f"go to the {name}") for name in ("sofa", "trash can", "lamp", "hall")] == [None, 1, 5, 6]
        assert client.ask("go to the chair").candidates[0].pose.position.x == 7

    with RosClient(**settings) as client:
        client.start()
        if source == "topic":
            client.publish_objects(furniture)
        assert found(client, "the desk") == found(client, "call it a trash can") == 1
        assert client.call("delete_object", DeleteObject, id=4).message == "Done. It is saved."
        assert client.call("merge_objects", MergeObjects, ids=[2, 3]).success
        assert client.call("move_object", MoveObject, id=2, **box(7.0, 0.0)).success
        assert client.call("add_object", AddObject, label="lamp", **box(-2.0, 0.0)).id == 5
        assert client.call("add_area", AddObject, label="hall", **box(0.0, -3.0, 2.0)).id == 6
        refused = client.call("delete_object", DeleteObject, id=4)
        assert (refused.success, refused.message) == (False, "The scene has no object with the id 4.")
        check(client)
        client.stop(signal.SIGKILL)
    with RosClient(**settings) as client:
        check(client.start())

        Scene.load(settings["scene_file"]).rename(1, "Bob").save(settings["scene_file"])
        assert "changed by another program" in client.call("rename_object", RenameObject, id=1, label="Al").message
        assert Scene.load(settings["scene_file"]).objects.with_id(1).label == "Bob"
