"""A real VLM behind a real vLLM. It is too small to ground, so these tests ask who decided, not who was right."""

import numpy as np
import pytest

from ground3d import Grounder
from ground3d.settings import Settings
from ground3d.vlm.chat import Prompt
from ground3d.vlm.session import open_vlm

COMMAND = "the backpack on the ottoman that is nearer to the desk"
SETTINGS = {"mode": "rdt", "depth": "zbuffer", "vlm_timeout": 300.0, "reply_tokens": 32}


def test_a_ros_client_gets_a_box_that_the_vlm_chose(smolvlm_url, scan):
    from support.ros_client import RosClient

    with RosClient(vlm=smolvlm_url, **SETTINGS) as client:
        client.start()
        client.publish_cloud(scan.cloud)
        client.publish_objects(scan.objects)
        result = client.ask(COMMAND, timeout=600)
        print(result)
        assert result.decided_by == "vlm"
        assert "cloud" not in result.fallback
        position = client.pose_of(result).pose.position
        markers = client.markers_of(result)

    (chosen,) = [item for item in scan.objects if item.center == pytest.approx((position.x, position.y, position.z))]
    boxes = [(marker.scale.x, marker.scale.y, marker.scale.z) for marker in markers if marker.pose.position == position]
    assert pytest.approx(chosen.size) in boxes


def test_rdt_is_decided_by_the_model(smolvlm_url, scan):
    answer = Grounder(vlm=smolvlm_url, **SETTINGS).ground(scan, COMMAND)
    print(answer)
    assert answer.decided_by == "vlm"
    assert answer.candidates[0].id in answer.evidence.offered
    assert answer.evidence.depth_text in answer.evidence.prompt
    assert answer.evidence.depth_text


def test_hybrid_shows_one_picture_to_the_papers_server_which_takes_no_more(smolvlm_url, scan):
    answer = Grounder(vlm=smolvlm_url, vlm_weight=0.4, vlm_timeout=300).ground(
        scan, "the leather backpack near the piano"
    )
    print(answer)
    assert (answer.decided_by, len(answer.evidence.views)) == ("vlm", 1)
    assert "first picture alone" in answer.fallback


@pytest.mark.parametrize(("name", "rgb"), [("red", (255, 0, 0)), ("blue", (0, 0, 255))])
def test_the_image_reaches_the_model(smolvlm_url, name, rgb):
    question = Prompt("Be brief.", "What color is this image?", (np.full((224, 224, 3), rgb, np.uint8),))
    assert name in open_vlm(Settings(vlm=smolvlm_url, reply_tokens=12)).ask(question, 300).text.lower()
