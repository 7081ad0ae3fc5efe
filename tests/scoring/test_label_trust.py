"""Tests how `labels=auto` judges a table without scores."""

from dataclasses import replace

import numpy as np
import pytest
from support.office import thing

from ground3d import Grounder, Scene
from ground3d.demo.room import TABLE_FILE
from ground3d.scoring.scores import scorer_for
from ground3d.settings import Settings
from ground3d.world.objects import ObjectTable

DEMO = list(Scene.load(objects=TABLE_FILE).objects)
FURNITURE = [item for item in DEMO if item.label not in ("wall", "floor")]


def scene_of(objects):
    return Scene(objects=ObjectTable(replace(item, id=number) for number, item in enumerate(objects)))


def is_doubted(objects, labels="auto"):
    return scorer_for(scene_of(objects), Settings(labels=labels), None).noisy


def doubled(objects):
    """Box every third object again, under a label that a detector might try."""
    return [*objects, *(replace(item, detected_label="ottoman") for item in objects[::3])]


def split(objects):
    """Box a part of every third object again."""
    return [*objects, *(replace(item, size=tuple(0.8 * side for side in item.size)) for item in objects[::3])]


def mislabelled(objects):
    """Give the smallest objects the labels of the largest."""
    by_volume = sorted(objects, key=lambda item: np.prod(item.size))
    return [replace(item, detected_label=other.label) for item, other in zip(by_volume, by_volume[::-1], strict=True)]


FAULTS = [doubled, split, mislabelled]


@pytest.mark.parametrize("fault", FAULTS)
def test_each_of_a_detectors_faults_is_noticed_unless_labels_are_exact(fault):
    assert is_doubted(fault(FURNITURE))
    assert not is_doubted(fault(FURNITURE), labels="exact")


def test_the_demo_room_is_trusted_and_so_is_any_part_of_it():
    random = np.random.default_rng(0)
    for count in range(1, len(DEMO) + 1):
        assert not is_doubted([DEMO[row] for row in random.permutation(len(DEMO))[:count]])


def test_a_small_table_is_trusted_however_odd():
    assert not is_doubted([thing(0, label, size=(0.31, 0.32, 0.33)) for label in ("bed", "sofa", "door", "desk")])


def test_typed_boxes_need_not_fit_their_labels():
    assert not is_doubted([thing(0, item.label, 2 * row, size=(1, 1, 1)) for row, item in enumerate(FURNITURE)])


@pytest.mark.parametrize("name", ["widget {}", "toy {}"])
def test_unusual_nouns_fit_any_box(name):
    assert not is_doubted([replace(item, detected_label=name.format(item.label)) for item in mislabelled(FURNITURE)])


def test_labels_that_a_person_gave_do_not_count_against_the_table():
    assert not is_doubted(
        [replace(item, detected_label="object").called(item.label) for item in mislabelled(FURNITURE)]
    )


def test_the_verdict_is_the_same_on_another_storey_and_in_another_order():
    for objects in (FURNITURE, *(fault(FURNITURE) for fault in FAULTS)):
        upstairs = [replace(item, center=(*item.center[:2], item.center[2] + 3)) for item in objects[::-1]]
        assert is_doubted([*objects, *upstairs]) == is_doubted(objects)


def test_a_detectors_second_guess_at_a_box_sends_the_robot_nowhere():
    sofa = next(item for item in FURNITURE if item.label == "sofa")
    scene = scene_of([*doubled(FURNITURE), replace(sofa, detected_label="toilet")])
    assert Grounder(labels="exact").ground(scene, "go to the toilet").status == "found"
    assert Grounder().ground(scene, "go to the toilet").status != "found"


@pytest.mark.parametrize("name", ["Bertha", "my desk", "toilet", "dehumidifier"])
def test_what_a_person_named_is_found_in_a_doubted_table(name):
    first, *others = doubled(FURNITURE)
    objects = [first.called(name), *others]
    answer = Grounder().ground(scene_of(objects), f"go to {name}")
    assert is_doubted(objects)
    assert (answer.status, answer.candidates[0].id) == ("found", 0)


def test_what_a_person_corrected_is_not_found_under_its_old_label():
    objects = [item.called("crate") if item.label == "sofa" else item for item in doubled(FURNITURE)]
    assert is_doubted(objects)
    assert Grounder().ground(scene_of(objects), "go to the sofa").status != "found"
