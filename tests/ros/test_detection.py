"""Tests the node's own detection, in its real process. The model is tiny and random, so its labels mean nothing."""

import os
import signal
from pathlib import Path

from ground3d_msgs.msg import Grounding
from support.ros_camera import detection_process, object_count, publish_frame
from support.ros_client import RosClient
from support.tiny_detector import save_tiny_owl
from support.world import CHAIR, DESK, tour
from vision_msgs.msg import Detection3DArray

from ground3d import Scene
from ground3d_node.subscription import LATCHED


def test_frames_become_objects_though_the_process_is_killed_and_no_command_is_lost(tmp_path):
    settings = {"detector": save_tiny_owl(tmp_path / "model"), "min_score": 0.5, "scene_file": tmp_path / "room.scene"}
    with RosClient(detect=True, image_text_model="none", **settings) as client:
        client.start()
        for frame in tour([CHAIR, DESK], start=1.0):
            publish_frame(client, frame)
        os.kill(first := detection_process(client), signal.SIGKILL)
        meanwhile = client.ask("the chair")
        assert (meanwhile.outcome, "built-in detection" in meanwhile.explanation) == (Grounding.NO_SCENE, True)

        second = detection_process(client, other_than=first)
        client.wait_for(lambda: object_count(client, second), timeout=300)
        found = client.next(Detection3DArray, "ground3d/detections", lambda array: array.detections, LATCHED)
        commands = [f"the {found.detections[0].results[0].hypothesis.class_id}"] * 20
        for number, command in enumerate(commands):
            client.send(command)
            if number == len(commands) // 2:
                os.kill(second, signal.SIGKILL)
        client.wait_for(lambda: len(client.results) > len(commands))
        assert [bool(result.candidates) for result in client.results[1:]] == [True] * len(commands)
        assert "The detection process died" in client.log

        assert client.call("save_scene").success
        assert Scene.load(settings["scene_file"]).photographs

        publish_frame(client, tour([CHAIR, DESK], start=100.0)[0])
        third = detection_process(client, other_than=second)
        assert client.stop() == 0
        assert not Path(f"/proc/{third}").exists()
