"""Runs the hundred model-labelled commands of commands.json in the demo room."""

import json
from pathlib import Path

import pytest

from ground3d import Grounder, Scene
from ground3d.demo.room import COMMANDS, load_room
from ground3d.world.objects import ObjectTable, SceneObject

CASES = json.loads(Path(__file__).with_name("commands.json").read_bytes())


@pytest.fixture(scope="module")
def ground():
    room, grounder = load_room(), Grounder()
    return lambda command: grounder.ground(room, command)


@pytest.fixture(scope="module")
def answered(ground):
    return [(case, ground(case["command"])) for case in CASES]


def is_exact(case, answer):
    return answer.status == case["status"] and (not case["ids"] or answer.candidates[0].id in case["ids"])


def test_a_robot_is_never_sent_to_the_wrong_object(answered):
    assert [case for case, answer in answered if answer.status == "found" and not is_exact(case, answer)] == []


def test_most_commands_get_the_expected_status_and_object(answered):
    missed = [case["command"] for case, answer in answered if not is_exact(case, answer)]
    assert len(answered) == 100
    assert len(missed) <= 6, missed


def test_the_demo_shows_each_outcome(ground):
    answers = [ground(command) for command in COMMANDS]
    assert [(answer.status, answer.candidates[0].id) for answer in answers[:5]] == [
        ("found", key) for key in (18, 33, 12, 40, 28)
    ]
    assert (answers[5].status, {item.id for item in answers[5].candidates[:2]}) == ("ambiguous", {26, 27})
    assert answers[6].status == "not_found"


def with_stray_box(center):
    room, stray = load_room(), SceneObject(id=999, detected_label="bucket", center=center, size=(0.5, 0.5, 0.5))
    return Scene(room.cloud, ObjectTable([*room.objects, stray]))


@pytest.mark.parametrize("center", [(30, 2, 0.4), (-3, -30, 0.4), (3, 2, -30)])
def test_one_stray_box_changes_no_answer(answered, center):
    scene, grounder = with_stray_box(center), Grounder()
    for case, before in answered:
        after = grounder.ground(scene, case["command"])
        assert (after.status, is_exact(case, after)) == (before.status, is_exact(case, before)), case
