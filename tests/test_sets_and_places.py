"""Tests commands that ask for several objects, for a place to stand, or for a named area."""

from dataclasses import replace
from math import hypot

import numpy as np
import pytest
from support.office import thing

from ground3d import Grounder, Scene
from ground3d.cli.output import as_text
from ground3d.demo.room import load_room
from ground3d.drawing.answer import ANSWER_COLOR, highlights_of
from ground3d.geometry.arrays import vector, yaw_rotation
from ground3d.world.objects import Area, ObjectTable

ROOM, GROUNDER, POSE = load_room(), Grounder(), (0.9, 1.1, 0.0)
AREAS = [
    Area(id=100, detected_label="living room", center=(1.9, 2.4, 0), size=(3.8, 4.8, 0)),
    Area(id=101, detected_label="office", center=(5.4, 3.8, 1.2), size=(2.8, 2.0, 2.4)),
    Area(id=102, detected_label="home", center=(2.5, 1.5, 0), size=(0.6, 0.6, 0)),
]
WITH_AREAS = replace(ROOM, objects=ObjectTable([*ROOM.objects, *AREAS]))


def ground(text, scene=ROOM, **keywords):
    return GROUNDER.ground(scene, text, **{"robot_pose": POSE} | keywords)


@pytest.mark.parametrize(
    ("text", "ids", "explanation"),
    [
        ("how many cups are there?", {20, 33}, "There are 2 cups."),
        ("turn off every lamp", {17, 18, 32}, "There are 3 that fit: lamp."),
        ("what is on the desk?", {31, 32, 33}, "There are 3 that fit: cup, monitor, lamp."),
    ],
)
def test_a_set_has_a_count_and_no_question(text, ids, explanation):
    answer = ground(text)
    assert (answer.status, answer.count, answer.question, answer.approach) == ("found", len(ids), None, None)
    assert ({item.id for item in answer.candidates}, answer.explanation) == (ids, explanation)
    assert {each.box.id for each in highlights_of(answer) if each.color == ANSWER_COLOR} == ids
    assert all(f" {object_id} (" in as_text(answer) for object_id in ids)
    assert answer.as_json()["count"] == len(ids)


def test_an_empty_set_is_not_found():
    answer = ground("how many pianos are there?")
    assert (answer.status, answer.count) == ("not_found", 0)


def test_both_of_three_is_a_question():
    assert ground("both lamps").status == "ambiguous"


def test_any_takes_the_nearest():
    assert [ground("any cup", robot_pose=(x, 3, 0)).candidates[0].id for x in (1, 6)] == [20, 33]


def test_a_set_may_be_larger_than_the_scorer_compares_at_once():
    hall = Scene(
        objects=ObjectTable([*(thing(n, "chair", n % 15, n // 15) for n in range(150)), thing(999, "desk", -3)])
    )
    assert ground("how many chairs are there?", hall).count == len(GROUNDER.find_all(hall, "the chairs")) == 150


PLACES = {
    "go to the left side of the coffee table": lambda x, y: hypot(x - 1.9, y - 3) < 1.6,
    "go to the left side of the tv stand": lambda x, y: x > 2.5 and y < 1.6,
    "go to the right side of the tv stand": lambda x, y: x < 1.7 and y < 1.6,
    "go behind the yellow armchair": lambda x, y: x > 3.8 and abs(y - 2.9) < 0.8,
    "go in front of the bookshelf": lambda x, y: abs(x - 4.2) < 0.7 and y < 4.3,
    "go to the corner by the door": lambda x, y: x < 1 and y < 1,
    "wait between the coffee table and the tv": lambda x, y: abs(x - 2) < 0.5 and 0.8 < y < 2.5,
    "the middle of the room": lambda x, y: hypot(x - 3.4, y - 2.4) < 0.6,
}


@pytest.mark.parametrize("text", PLACES)
def test_a_place_gives_somewhere_to_stand_there(text):
    answer = ground(text)
    assert (answer.status, answer.unused) == ("found", ())
    assert PLACES[text](*answer.approach[:2])


def test_places_turn_with_the_room():
    angle, matrix = 0.5, np.eye(4)
    matrix[:3, :3] = turn = yaw_rotation(angle)
    objects = ObjectTable(
        replace(item, center=vector(turn @ item.center), yaw=item.yaw + angle) for item in ROOM.objects
    )
    turned = Scene(ROOM.cloud.moved(matrix), objects)
    for text, is_there in PLACES.items():
        x, y, _ = ground(text, turned, robot_pose=(*(turn @ (*POSE[:2], 0))[:2], angle)).approach
        assert is_there(*(turn.T @ (x, y, 0))[:2]), text


def test_a_place_with_no_room_has_no_pose():
    assert ground("go behind the sofa").approach is None


def test_a_reply_keeps_the_place():
    answer = ground("the yellow one", reply_to=ground("go behind the armchair"))
    assert answer.approach == ground("go behind the yellow armchair").approach


@pytest.mark.parametrize(("text", "area"), [("go home", 2), ("go to the office", 1), ("enter the living room", 0)])
def test_a_named_area_is_a_destination(text, area):
    answer = ground(text, WITH_AREAS)
    assert (answer.intent, answer.status, answer.candidates[0].id) == ("go", "found", AREAS[area].id)
    assert (
        np.abs(np.subtract(answer.approach[:2], AREAS[area].center[:2])) < np.add(AREAS[area].size[:2], 0.1) / 2
    ).all()


@pytest.mark.parametrize(
    ("text", "meant"), [("go to the cup in the office", 33), ("go to the cup in the living room", 20)]
)
def test_a_named_area_is_a_scope(text, meant):
    answer = ground(text, WITH_AREAS)
    assert (answer.status, answer.candidates[0].id) == ("found", meant)


@pytest.mark.parametrize("height", [0.02, 2.6])
def test_to_wait_outside_an_area_is_to_stand_beyond_its_edge(height):
    room = replace(AREAS[1], detected_label="meeting room", center=(2, 1.5, height / 2), size=(3, 2, height))
    answer = ground("wait outside the meeting room", Scene(ROOM.cloud, ObjectTable([*ROOM.objects, room])))
    assert (answer.intent, answer.status, answer.candidates[0].id) == ("go", "found", room.id)
    beyond = np.abs(np.subtract(answer.approach[:2], room.center[:2])) - np.divide(room.size[:2], 2)
    assert 0.2 < beyond.max() < 1.5


def test_which_side_of_an_object_is_outside_is_asked():
    answer = ground("wait outside the door")
    assert (answer.intent, answer.status, answer.unused) == ("go", "ambiguous", ("outside",))


def test_a_name_with_a_word_of_alarm_is_a_destination():
    scene = ROOM.add("emergency light", (4, 0.1, 1.0), (0.3, 0.1, 0.2))
    answer = ground("go to the emergency light", scene)
    assert (answer.intent, answer.status, answer.candidates[0].label) == ("go", "found", "emergency light")


def test_a_named_area_is_no_obstacle_and_no_thing():
    assert ground("go to the desk", WITH_AREAS).approach == ground("go to the desk").approach
    assert ground("go to the monitor in the living room", WITH_AREAS).status != "found"
    assert {item.id for item in GROUNDER.find_all(WITH_AREAS, "everything on the desk")} == {31, 32, 33}
