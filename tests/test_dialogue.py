"""Tests the question of an ambiguous answer, and replies to it."""

from collections import Counter
from dataclasses import replace

import pytest
from support.office import thing

from ground3d import Ground3dError, Grounder, Scene
from ground3d.cli.output import as_text
from ground3d.demo.room import load_room
from ground3d.grounding.dialogue.replies import reads_as_reply
from ground3d.world.objects import ObjectTable

BY_DESK, BY_DOOR = 2, 13
THINGS = [
    thing(1, "desk", 2.0, 0.0),
    thing(BY_DESK, "chair", 1.2, 0.3),
    thing(BY_DOOR, "chair", -2.0, 1.5),
    thing(5, "door", -2.6, 1.5, size=(0.1, 0.9, 2.0)),
    thing(4, "sofa", 0.0, -3.0),
]
ROOM = Scene(objects=ObjectTable(THINGS))
ground = Grounder().ground


@pytest.fixture(scope="module")
def asked():
    return ground(ROOM, "go to the chair")


def test_an_ambiguous_answer_asks_by_landmarks(asked):
    assert asked.question == "Which chair do you mean: the one by the door, or the one by the desk?"
    assert asked.question in as_text(asked)
    assert asked.as_json()["question"] == asked.question
    assert ground(ROOM, "the sofa").question is None


@pytest.mark.parametrize(
    ("reply", "meant"),
    [
        ("the one by the desk", BY_DESK),
        ("Um, next to the door, please.", BY_DOOR),
        ("it is next to the desk", BY_DESK),
        ("the chair far from the door", BY_DESK),
        ("not the one by the door", BY_DESK),
        ("far from the door", BY_DESK),
        ("the door", BY_DOOR),
        ("the first", BY_DOOR),
        ("the second one", BY_DESK),
        ("the latter", BY_DESK),
        ("chair 13", BY_DOOR),
        ("the one nearest to you", BY_DOOR),
    ],
)
def test_a_reply_settles_it_and_keeps_the_order_to_go(asked, reply, meant):
    answer = ground(ROOM, reply, reply_to=asked, robot_pose=(-1, 1, 0))
    assert (answer.status, answer.candidates[0].id, answer.intent, answer.question) == ("found", meant, "go", None)


@pytest.mark.parametrize("reply", ["yes", "the chair", "the one by the piano", "the third", "the one under the sofa"])
def test_a_reply_that_settles_nothing_is_asked_again(asked, reply):
    again = ground(ROOM, reply, reply_to=asked)
    assert (again.status, again.question) == ("ambiguous", asked.question)
    assert ground(ROOM, "the first", reply_to=again).intent == "go"


def test_neither_is_not_found(asked):
    assert ground(ROOM, "no, neither", reply_to=asked).status == "not_found"


@pytest.mark.parametrize(("text", "intent"), [("the sofa", "refer"), ("go to the door", "go")])
def test_another_object_is_a_command_of_its_own(asked, text, intent):
    answer = ground(ROOM, text, reply_to=asked)
    assert (answer.candidates[0].label, answer.intent) == (text.split()[-1], intent)


def test_a_negated_reply_is_no_order_to_go(asked):
    assert ground(ROOM, "don't go to the one by the door", reply_to=asked).intent == "negated"


@pytest.mark.parametrize("reply", ["the first", "the one by the door"])
def test_an_object_that_has_gone_is_not_swapped_for_another(asked, reply):
    later = replace(ROOM, objects=ObjectTable(item for item in THINGS if item.id != BY_DOOR))
    assert ground(later, reply, reply_to=asked).status == "not_found"


def test_a_reply_reaches_candidates_that_the_answer_had_no_room_for():
    row = Scene(objects=ObjectTable([*(thing(n, "chair", 2.0 * n) for n in range(15)), thing(99, "piano", 29.0)]))
    first = ground(row, "the chair")
    assert 14 not in [item.id for item in first.candidates]
    assert ground(row, "next to the piano", reply_to=first).candidates[0].id == 14


def test_only_an_answer_can_be_replied_to():
    with pytest.raises(Ground3dError, match="earlier answer"):
        ground(ROOM, "the first", reply_to="the sofa")


def test_in_the_demo_room_each_option_means_its_object_in_other_words_too():
    room = load_room()
    repeated = [label for label, count in Counter(item.label for item in room.objects).items() if count > 1]
    questions = [answer for label in repeated if (answer := ground(room, f"the {label}")).question]
    assert len(questions) >= 8
    for question in questions:
        assert len(question.open_question.options) >= 2
        for option in question.open_question.options:
            label = room.objects.with_id(option.object_id).label
            answer = ground(room, option.phrase.replace("one", label, 1), reply_to=question)
            assert (answer.status, answer.candidates[0].id) == ("found", option.object_id), option


@pytest.mark.parametrize(
    ("text", "is_reply"),
    [
        ("the one by the door", True),
        ("chair 13", True),
        ("no", True),
        ("the chair by the desk", True),
        ("the door", True),
        ("the sofa", False),
        ("the desk by the sofa", False),
        ("go to the door", False),
        ("where is the chair by the door?", False),
    ],
)
def test_words_alone_show_whether_they_reply_to_an_order(asked, text, is_reply):
    assert reads_as_reply(ROOM, text, asked) == is_reply
