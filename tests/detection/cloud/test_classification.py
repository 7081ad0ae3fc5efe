import numpy as np
import pytest
from support.furnished import HALF_Y, block, chair, nearest_to, scan, table

from ground3d import Grounder, Scene
from ground3d.detection.cloud.classification import likely_labels
from ground3d.detection.cloud.detect import objects_in_cloud

GREY, BLUE = (120, 120, 130), (40, 70, 200)
TABLE, NEAR, FAR = table(-0.6, -0.6), chair(0.2, 1.2), chair(1.6, -1.2)
CRATE = block((-2.0, 0.8, 0), (-1.1, 1.5, 1.25), GREY)  # of no class's usual size
WINDOW = block((-0.4, HALF_Y, 0.9), (0.8, HALF_Y, 2.0), BLUE)
ROOM = scan([TABLE, NEAR, FAR, CRATE, WINDOW], ceiling=True)


def labels(objects, *pieces):
    return [nearest_to(piece.box, objects)[0].label for piece in pieces]


def test_size_and_shape_name_plain_furniture_and_leave_the_rest_in_doubt():
    objects = objects_in_cloud(ROOM)

    assert labels(objects, TABLE, NEAR, FAR) == ["table", "chair", "chair"]
    assert min(nearest_to(piece.box, objects)[0].scores[0][1] for piece in (TABLE, NEAR, FAR)) > 0.6
    assert max(score for label, score in nearest_to(CRATE.box, objects)[0].scores if label != "object") < 0.3
    assert [item.id for item in objects] == list(range(len(objects)))
    for item in objects:
        names, scores = zip(*item.scores, strict=True)
        assert (names[0], scores) == (item.label, tuple(sorted(scores, reverse=True)))


def test_a_label_that_no_real_scan_has_taught_sends_the_robot_nowhere():
    answer = Grounder().ground(Scene.from_arrays(ROOM.xyz, ROOM.rgb), "go to the copier")

    assert answer.status != "found"


def test_the_chair_by_the_window():
    objects = objects_in_cloud(ROOM)
    best = Grounder().ground(Scene(ROOM, objects), "the chair by the window").candidates[0]

    assert "window" in dict(nearest_to(WINDOW.box, objects)[0].scores)
    assert best.center == pytest.approx(NEAR.box.center, abs=0.1)


def test_two_kinds_of_table_make_a_table():
    names, probabilities = ("desk", "coffee table", "table", "bed", "piano"), np.array([0.35, 0.3, 0.1, 0.2, 0.05])

    assert likely_labels(names, probabilities, 1.0)[:2] == (("desk", 0.35), ("coffee table", 0.3))
    assert likely_labels(names, probabilities, 0.2)[:2] == (("table", 0.15), ("desk", 0.07))
    assert likely_labels(names, probabilities, 0.1)[:2] == (("object", 0.925), ("desk", 0.035))


def test_only_what_geometry_can_recognise_is_said_to_be_unseen():
    scene = Scene.from_arrays(ROOM.xyz, ROOM.rgb)
    toilet, remote = (Grounder().ground(scene, f"go to the {noun}") for noun in ("toilet", "remote"))

    assert (toilet.status, remote.status) == ("not_found", "not_found")
    assert "I have seen no toilet" in toilet.explanation
    assert "can't recognise" in remote.explanation
