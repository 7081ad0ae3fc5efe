"""Tests what counts as a yes to an order, and where a route says to wait."""

import pytest

from ground3d import Grounder
from ground3d.demo.room import load_room
from ground3d.language.command import read_command

ROOM, GROUNDER = load_room(), Grounder()


def drives(*said):
    answer = None
    for text in said:
        answer = GROUNDER.ground(ROOM, text, robot_pose=(0.9, 1.1, 0), reply_to=answer)
    return (answer.intent, answer.status) == ("go", "found")


@pytest.mark.parametrize(
    "order",
    [
        "let's go to lunch",
        "time to go to lunch",
        "can we go to the sofa upstairs",
        "Tom can you go to the door",
        "hey mum, go to the door",
        "can you go to the door, Tom?",
        "Go to the door Anna.",
        "Do you want to go to the sofa?",
        "Time to go to the dining table",
        "Sweetie, come to the dining table.",
    ],
)
def test_a_yes_to_what_people_may_say_to_each_other_must_call_the_robot(order):
    assert "say 'yes, robot'" in GROUNDER.ground(ROOM, order).question
    assert not any(drives(order, reply) for reply in ("yeah", "okay", "yes please", "that one", "the first"))
    assert not drives(order, "yeah", "yes, robot")
    assert drives(order, "yes, robot")


@pytest.mark.parametrize("order", ["Sweetie, go to the desk then the door", "go to the desk then the door, darling"])
def test_each_step_of_another_persons_order_is_asked_about(order):
    assert [step.object.status for step in GROUNDER.steps(ROOM, order)] == ["ambiguous", "ambiguous"]


def test_a_choice_does_not_make_another_persons_order_the_robots():
    assert not drives("Tom, go to the armchair", "the yellow one", "yes")
    assert drives("let's go to the armchair", "the yellow one")


@pytest.mark.parametrize(
    "order",
    ["go to the tv upstairs", "go to the disk", "robot, let's go to lunch", "It's dark. Go to the sofa"],
)
def test_a_yes_is_enough_for_a_plain_order(order):
    assert not read_command(order).may_be_overheard
    assert drives(order, "yes")


@pytest.mark.parametrize("talk", ["okay thanks", "thanks", "hmm", "how are you", "yeah I saw that film"])
def test_small_talk_is_no_yes_and_closes_the_question(talk):
    assert not drives("go to the tv upstairs", talk)
    assert not drives("go to the tv upstairs", talk, "yes")


@pytest.mark.parametrize("wait", ["and wait, then", "and wait then", "then wait and then", "and stop, then"])
def test_to_wait_is_a_step_of_its_own(wait):
    steps = GROUNDER.steps(ROOM, f"go to the desk {wait} go to the door")
    assert [step.action for step in steps] == ["go", "other", "go"]


@pytest.mark.parametrize("order", ["go to the desk, wait, then go to the door", "wait, then go to the door"])
def test_wait_then_is_no_correction(order):
    assert not drives(order)


@pytest.mark.parametrize(
    ("order", "waits"),
    [
        ("wait by the desk, then go to the door", [True, False]),
        ("go to the desk, then go and wait at the sofa, then the door", [False, True, False]),
        ("go to the sofa, no wait, the desk, then the door", [False, False]),
    ],
)
def test_a_step_knows_whether_it_says_to_wait(order, waits):
    assert [step.waits for step in read_command(order).steps] == waits
