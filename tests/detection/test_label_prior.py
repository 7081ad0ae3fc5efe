from dataclasses import replace

import numpy as np
import pytest

from ground3d.detection.detector import vocabulary
from ground3d.detection.label_prior import known_labels, label_frequencies, label_log_probabilities
from ground3d.geometry.arrays import vector, yaw_rotation
from ground3d.geometry.box import Box
from ground3d.language.label_match import canonical_names


def box(x, y, bottom, *size):
    return Box(center=(x, y, bottom + size[2] / 2), size=size)


WALLS = [box(0, 2, 0, 5, 0.1, 2.5), box(-2.5, 0, 0, 0.1, 4, 2.5)]
BED, BEDSIDE = box(-0.9, 0.9, 0, 1.6, 2.1, 0.9), box(0.2, 1.7, 0, 0.5, 0.45, 0.6)
DESK, MONITOR = box(1.5, 1.6, 0, 1.5, 0.7, 0.75), box(1.5, 1.7, 0.76, 0.55, 0.18, 0.45)
CHAIR, DOOR = box(1.5, 0.9, 0, 0.55, 0.55, 0.9), box(-2.45, -1.2, 0, 0.12, 0.9, 2.05)
ROOM = [BED, BEDSIDE, DESK, MONITOR, CHAIR, DOOR]


def probability(label, subject, neighbours=(), color=None):
    return np.exp(label_log_probabilities([subject], neighbours, WALLS, 0, [color]))[0, known_labels().index(label)]


def test_no_two_labels_are_synonyms_nor_any_of_one_in_the_vocabulary():
    labels = known_labels()

    every_name = {*labels, *vocabulary()}
    assert len({canonical_names(name)[0] for name in every_name}) == len(every_name)
    assert not {"wall", "floor", "ceiling", "object"} & set(labels)
    assert label_frequencies().sum() == pytest.approx(1)
    assert label_frequencies().min() > 0
    assert labels[label_frequencies().argmax()] == "chair"


def test_plain_furniture_is_named():
    best = label_log_probabilities(ROOM, ROOM, WALLS, 0).argmax(axis=1)
    bed, bedside, desk, *others = (known_labels()[column] for column in best)

    assert (bed, bedside, *others) == ("bed", "nightstand", "monitor", "chair", "door")
    assert desk in ("desk", "table")


def test_neighbours_and_colour_count():
    bush = box(2, -1, 0.7, 0.5, 0.5, 0.6)

    assert probability("nightstand", BEDSIDE, [BED]) > 3 * probability("nightstand", BEDSIDE, [DESK, CHAIR])
    assert probability("plant", bush, color=(60, 90, 40)) > 3 * probability("plant", bush, color=(200, 200, 210))


def test_the_box_itself_and_far_things_are_no_neighbours():
    nearly, far = replace(CHAIR, size=(0.6, 0.5, 0.95)), box(9, 9, 0, 1, 1, 1)

    alone = label_log_probabilities([CHAIR], [], WALLS, 0)
    assert label_log_probabilities([CHAIR], [CHAIR, nearly, far], WALLS, 0) == pytest.approx(alone, abs=1e-4)


@pytest.mark.parametrize("yaw", [0.4, np.pi / 2, -2.5])
def test_the_maps_origin_and_yaw_do_not_matter(yaw):
    def moved(boxes):
        return [replace(one, center=vector(yaw_rotation(yaw) @ one.center + (90, -40, 7)), yaw=yaw) for one in boxes]

    expected = label_log_probabilities(ROOM, ROOM, WALLS, 0)
    assert label_log_probabilities(moved(ROOM), moved(ROOM), moved(WALLS), 7) == pytest.approx(expected, abs=1e-3)


def test_no_label_is_ruled_out_for_any_box():
    odd = [box(0, 0, 0, 0, 0, 0), box(0, 0, -30, 500, 0.1, 90), *ROOM * 100]
    log_probabilities = label_log_probabilities(odd, ROOM, [], 0)

    assert np.exp(log_probabilities).sum(axis=1) == pytest.approx(1)
    assert log_probabilities.min() > np.log(1e-5)
    assert log_probabilities[-1] == pytest.approx(log_probabilities[7], abs=1e-4)


def test_no_boxes_give_no_rows_and_colours_must_match_the_boxes():
    assert label_log_probabilities([], [], [], 0).shape == (0, len(known_labels()))
    with pytest.raises(ValueError, match="1 colours for 6 boxes"):
        label_log_probabilities(ROOM, [], [], 0, [(1, 2, 3)])
