import numpy as np
import pytest
from support.furnished import HALF_Y, block, chair, nearest_to, scan, table

from ground3d import Grounder, Scene
from ground3d.detection.cloud.classification import likely_labels
from ground3d.detection.cloud.detect import objects_in_cloud
from ground3d.detection.cloud.size_priors import load_size_priors

GREEN, BLUE = (30, 190, 40), (40, 70, 200)
TABLE, NEAR, FAR = table(-0.6, -0.6), chair(0.2, 1.2), chair(1.6, -1.2)
CRATE = block((-2.0, 0.8, 0), (-1.1, 1.5, 1.25), GREEN)  # of no class's usual size
WINDOW = block((-0.4, HALF_Y, 0.9), (0.8, HALF_Y, 2.0), BLUE)
ROOM = scan([TABLE, NEAR, FAR, CRATE, WINDOW], ceiling=True)


def labels(objects, *pieces):
    return [nearest_to(piece.box, objects)[0].label for piece in pieces]


def test_size_and_shape_name_plain_furniture_and_the_rest_stays_object():
    objects = objects_in_cloud(ROOM)

    assert labels(objects, TABLE, NEAR, FAR, CRATE) == ["table", "chair", "chair", "object"]
    assert [item.id for item in objects] == list(range(len(objects)))
    for item in objects:
        names, scores = zip(*item.scores, strict=True)
        assert (names[0], scores) == (item.label, tuple(sorted(scores, reverse=True)))


def test_the_chair_by_the_window():
    objects = objects_in_cloud(ROOM)
    best = Grounder().ground(Scene(ROOM, objects), "the chair by the window").candidates[0]

    assert "window" in dict(nearest_to(WINDOW.box, objects)[0].scores)
    assert best.center == pytest.approx(NEAR.box.center, abs=0.1)


def test_two_kinds_of_table_make_a_table():
    probabilities = {"desk": 0.35, "coffee table": 0.3, "table": 0.1, "bed": 0.2, "object": 0.05}
    by_class = np.array([probabilities.get(name, 0) for name in load_size_priors().names])

    assert likely_labels(by_class, 1.0)[:2] == (("table", 0.75), ("desk", 0.35))
    assert likely_labels(by_class, 0.3)[0][0] == "object"
