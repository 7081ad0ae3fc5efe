import numpy as np
import pytest

from ground3d.detection.label_context import distinctive_labels, revise_by_context
from ground3d.detection.label_prior import above_floor, known_labels, label_log_probabilities
from ground3d.geometry.box import Box

SMALL = Box(center=(0, 0, 0.7), size=(0.12, 0.12, 0.14))


def revised(label, x=0.5, size=(0.6, 0.5, 0.8)):
    neighbour = above_floor([Box(center=(x, 0, 0.7), size=size)], 0)
    first, certain = label_log_probabilities([SMALL], [], [], 0), np.array([known_labels()]) == label
    probabilities = np.exp(revise_by_context(first, above_floor([SMALL], 0), neighbour, certain))[0]
    return dict(zip(known_labels(), probabilities, strict=True))


def test_a_small_box_is_likelier_toilet_paper_by_a_toilet_than_by_a_desk():
    assert revised("toilet")["toilet paper"] > 3 * revised("desk")["toilet paper"]
    assert sum(revised("toilet").values()) == pytest.approx(1)


def test_the_box_itself_and_far_things_have_no_say():
    assert revised("toilet", x=0, size=SMALL.size) == pytest.approx(revised("desk", x=200), abs=1e-4)


def test_furniture_is_distinctive_and_small_things_are_not():
    assert {"bed", "chair", "desk", "door", "toilet"} <= distinctive_labels() <= set(known_labels())
    assert not {"cup", "mouse", "remote"} & distinctive_labels()
