"""Tests how an order is split into steps, and how the room tells an object from its destination."""

import random

import pytest
from support.office import thing

from ground3d import Ground3dError, Grounder, Scene
from ground3d.demo.room import load_room
from ground3d.world.objects import ObjectTable, SceneObject

ROOM, GROUNDER = load_room(), Grounder()
DOOR, SOFA, BEAR, TV, DESK, RED_CUP, DINING_TABLE, BALL = 5, 11, 14, 25, 30, 33, 36, 44


def summary(text, scene=ROOM):
    def found(answer):
        return answer and (answer.candidates[0].id if answer.status == "found" else answer.status)

    return [(step.action, found(step.object), found(step.destination)) for step in GROUNDER.steps(scene, text)]


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        (
            "take the cup from the desk to the sofa, then come to the door",
            [("carry", RED_CUP, SOFA), ("go", DOOR, None)],
        ),
        ("put the teddy bear on the desk", [("carry", BEAR, DESK)]),
        ("put the cup on the desk on the dining table", [("carry", RED_CUP, DINING_TABLE)]),
        ("bring me the cup on the desk", [("carry", RED_CUP, None)]),
        ("bring the cup on the desk", [("carry", RED_CUP, None)]),
        ("take the cup on the desk", [("take", RED_CUP, None)]),
        ("could you take the ball to the door?", [("carry", BALL, DOOR)]),
        ("pick up the ball and put it on the sofa", [("take", BALL, None), ("carry", BALL, SOFA)]),
        ("go find the ball and bring it to me", [("find", BALL, None), ("carry", BALL, None)]),
        (
            "go to the desk, then the door, and then go to the tv",
            [("go", DESK, None), ("go", DOOR, None), ("go", TV, None)],
        ),
        ("go to the tv and turn it on", [("go", TV, None), ("other", TV, None)]),
        ("go to the desk, then to the sofa upstairs", [("go", DESK, None), ("go", "ambiguous", None)]),
        ("take the ball and the teddy bear to the desk", [("carry", BALL, DESK), ("carry", BEAR, DESK)]),
        ("pick the ball up and drop it by the door", [("take", BALL, None), ("carry", BALL, DOOR)]),
        ("grab the ball and put it in the trash can by the door", [("take", BALL, None), ("carry", BALL, 28)]),
        ("first go to the door, then the tv, and finally the desk", [("go", each, None) for each in (DOOR, TV, DESK)]),
        ("Mary, pick up the ball and go to the sofa", [("take", BALL, None), ("go", "ambiguous", None)]),
        ("take the ball to the desk, no, the sofa", [("carry", BALL, SOFA)]),
        ("take the ball to the desk, sorry, to the sofa", [("carry", BALL, SOFA)]),
        ("bring the cup, no, the ball", [("carry", BALL, None)]),
        ("I like the red cup", [("other", RED_CUP, None)]),
        ("don't take the ball to the door", [("other", BALL, None)]),
        ("stop", [("other", None, None)]),
    ],
)
def test_an_order_is_split_and_grounded(text, steps):
    assert summary(text) == steps


@pytest.mark.parametrize(
    "text",
    [
        "he said take the ball and go to the door",
        "take the ball and go to the door tomorrow",
        "go to the desk and then don't go to the door",
        "should I take the ball and go to the door?",
    ],
)
def test_no_later_step_goes_where_the_whole_forbids_it(text):
    assert all(action != "go" for action, _, _ in summary(text))


def test_what_is_handled_is_no_new_place_for_an_earlier_order():
    (step,) = GROUNDER.steps(ROOM, "pick up the other one", reply_to=GROUNDER.ground(ROOM, "go to the red cup"))
    assert (step.action, step.object.intent, step.object.candidates[0].id) == ("take", "refer", 20)


def test_there_is_the_last_answer():
    (step,) = GROUNDER.steps(ROOM, "put the ball there", reply_to=GROUNDER.ground(ROOM, "where is the sofa?"))
    assert (step.action, step.object.candidates[0].id, step.destination.candidates[0].id) == ("carry", BALL, SOFA)


def test_ground_answers_for_the_first_step():
    answer = GROUNDER.ground(ROOM, text := "put the teddy bear on the desk, then go to the door")
    assert (answer.command, answer.intent, answer.status, answer.candidates[0].id) == (text, "refer", "found", BEAR)


def test_it_asks_where_the_room_allows_two_readings():
    def cup(object_id, x):
        return SceneObject(id=object_id, detected_label="cup", center=(x, 0, 0.85), size=(0.1, 0.1, 0.1))

    room = Scene(
        objects=ObjectTable([thing(1, "desk", 0), cup(2, 0), thing(3, "desk", 6), thing(4, "door", 7), cup(5, 3)])
    )
    (step,) = GROUNDER.steps(room, "put the cup on the desk by the door")
    assert step.destination.question == "Where should it go: on the desk by the door, or by the door?"
    assert GROUNDER.ground(room, "the second", reply_to=step.destination).candidates[0].id == 4


def test_too_many_steps_are_refused():
    with pytest.raises(Ground3dError, match="20 steps"):
        GROUNDER.steps(ROOM, "go to the desk then " * 30 + "the door")


def test_any_string_of_verbs_and_prepositions_has_steps():
    rng = random.Random(0)
    words = (
        "take|put|bring|go to|go|it|them|me|the cup|the desk|to|on|and|then|behind|between|all|no|,|.|2 m|the middle"
    )
    for _ in range(300):
        text = " ".join(["please", *rng.choices(words.split("|"), k=rng.randint(0, 8))])
        assert GROUNDER.steps(ROOM, text, robot_pose=(0.9, 1.1, 0)), text
