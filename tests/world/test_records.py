"""Tests that a person's words, areas and points are read from an object's record."""

import json
import pickle

import numpy as np
import pytest
from support.rooms import scene_of, thing, with_field

from ground3d import Grounder, Scene
from ground3d.demo.room import load_room
from ground3d.errors import InputError
from ground3d.io.bag_export import detections_message
from ground3d.io.detections import decode_detections
from ground3d.io.tables import table_from_rows, table_text
from ground3d.world.objects import Area, Embedding

ROOM = load_room()
SOFA, PILLOW, DESK, CUP = 11, 12, 30, 33
HOUSE = [
    {"bbox_id": 90, "target": "kitchen", "kind": "area", "bbox_3d": [2, 2, 1.3, 4, 4, 2.6]},
    {"bbox_id": 91, "target": "Bay 7", "kind": "area", "bbox_3d": [1, 1, 0, 1, 1, 0]},
    {"bbox_id": 92, "target": "hall", "bbox_3d": [6, 2, 0, 4, 4, 0]},
    {"bbox_id": 93, "target": "attic", "bbox_3d": [4, 2, 2.7, 8, 4, 0]},
    {"bbox_id": 3, "target": "sink", "area_id": 90, "bbox_3d": [4.1, 0.4, 0.9, 0.5, 0.4, 0.2]},
    {"bbox_id": 4, "target": "chair", "bbox_3d": [6, 2, 0.45, 0.5, 0.5, 0.9]},
    {"bbox_id": 5, "target": "lamp", "bbox_3d": [9, 2, 0.45, 0.3, 0.3, 0.9]},
    {"bbox_id": 6, "target": "play kitchen", "kind": "object", "bbox_3d": [9, 5, 1, 1.2, 1.2, 2]},
]


def scene_from(rows):
    return Scene(objects=table_from_rows(rows, 100))


def ground(scene, command):
    return Grounder().ground(scene, command)


def found(scene, command):
    answer = ground(scene, command)
    return answer.candidates[0].id if answer.status == "found" else None


@pytest.mark.parametrize(
    ("label", "size", "is_area"),
    [
        ("google home", (0.1, 0.1, 0.14), False),
        ("google home", (0.1, 0.1, 0.04), False),
        ("bed base", (2.1, 2.0, 0.35), False),
        ("charging dock", (0.4, 0.3, 0.2), False),
        ("play kitchen", (1.0, 0.4, 1.1), False),
        ("rug", (3, 3, 0), False),
        ("home", (0.2, 0.2, 0), True),
        ("loading zone", (1, 1, 0.05), True),
        ("bathroom", (1.1, 1.5, 2.4), True),
        ("kitchen", (3, 3, 1), True),
    ],
)
def test_a_row_without_a_kind_needs_the_word_and_the_shape_of_an_area(label, size, is_area):
    (item,) = scene_from([{"bbox_id": 0, "target": label, "bbox_3d": [0, 0, 0, *size]}]).objects
    assert isinstance(item, Area) == is_area


@pytest.mark.parametrize(("label", "size"), [("bed base", (2, 1.4, 0.3)), ("play kitchen", (1.2, 0.9, 1.1))])
def test_a_thing_whose_label_ends_like_an_area_is_an_obstacle(label, size):
    scene = ROOM.add(label, (2.0, 1.4, size[2] / 2), size)
    for command in (f"go to the {label}", "go to the tv"):
        x, y, _ = ground(scene, command).approach
        assert not scene.objects[-1].contains(np.array([[x, y, 0.1]]), margin=0.2).any()


def test_a_desk_that_is_called_my_office_is_still_a_desk():
    scene = ROOM.rename(DESK, "my office")
    for each in (scene, Scene(ROOM.cloud, table_from_rows(json.loads(table_text(scene.objects)), 100))):
        assert (found(each, "go to the desk"), found(each, "go to my office")) == (DESK, DESK)
        assert ground(each, "go to my office").approach == ground(ROOM, "go to the desk").approach


def test_a_sofa_that_is_named_trash_can_is_still_a_sofa():
    scene = ROOM.rename(SOFA, "Trash can")
    assert found(scene, "go to the sofa") == SOFA
    assert set(ground(scene, "go to the trash can").open_question.probabilities) == {SOFA, 28, 35}
    assert found(ROOM.rename(SOFA, "trash can"), "go to the sofa") is None


def test_renaming_keeps_what_the_detector_said():
    scores = (("chair", 0.6), ("stool", 0.3))
    scene = scene_of(thing("chair", 0, 0, scores=scores)).rename(0, "box").rename(0, "Bob")
    (item,) = scene.objects
    assert (item.label, item.category, item.detected_label, item.scores) == ("Bob", "box", "chair", scores)
    assert scene.rename(0, "chair").objects[0].category == "chair"
    assert scene.rename(0, "box").objects[0].label == "box"


@pytest.mark.parametrize("scores", [(), (("chair", 0.6), ("stool", 0.3))])
@pytest.mark.parametrize("texts", [["Bob"], ["my seat"], ["box"], ["box", "Bob"], ["Bob", "chair"], ["Trash can"]])
def test_a_table_and_a_detection_carry_a_label_and_a_name(scores, texts):
    scene = scene_of(thing("chair", 0, 0, scores=scores))
    for text in texts:
        scene = scene.rename(0, text)
    from_table = table_from_rows(json.loads(table_text(scene.objects)), 1)
    from_message = decode_detections(detections_message(scene.objects, "map", 1), 1)
    said = {
        (item.label, item.category, item.name, item.is_guess) for item in (*scene.objects, *from_table, *from_message)
    }
    assert len(said) == 1


def test_kinds_and_area_ids_are_written():
    objects = scene_from(HOUSE).objects
    assert [area.id for area in objects.areas] == [90, 91, 92, 93]
    assert list(table_from_rows(json.loads(table_text(objects)), 100)) == list(objects)
    decoded = decode_detections(detections_message(objects, "map", 1), 100)
    assert [(type(item), item.label, item.scores) for item in decoded] == [(type(o), o.label, ()) for o in objects]


@pytest.mark.parametrize(("key", "value"), [("kind", "furniture"), ("area_id", 4), ("area_id", 77), ("area_id", "den")])
def test_another_programs_kind_or_area_id_is_ignored_with_a_warning(key, value, caplog):
    assert list(scene_from([*HOUSE[:-2], HOUSE[-2] | {key: value}]).objects) == list(scene_from(HOUSE[:-1]).objects)
    assert key in caplog.text


@pytest.mark.parametrize(
    ("position", "label"),
    [
        ((3, 3, 1), "kitchen"),
        ((1, 1, 1), "Bay 7"),
        ((6, 2, -0.02), "hall"),
        ((6, 2, 2.2), "hall"),
        ((6, 2, 2.8), "attic"),
        ((1, 1, 2.8), "attic"),
        ((6, 2, 7), None),
        ((6, 2, -1), None),
        ((9, 2, 1), None),
    ],
)
def test_a_point_is_in_the_smallest_area_of_its_storey(position, label):
    area = scene_from(HOUSE).area_at(position)
    assert (area and area.label) == label


@pytest.mark.parametrize(
    ("command", "area"),
    [("the sink", "kitchen"), ("the chair", "hall"), ("the lamp", None), ("Bay 7", "kitchen"), ("the kitchen", None)],
)
def test_a_candidate_has_its_area(command, area):
    scene = scene_from(HOUSE)
    assert ground(scene, command).candidates[0].area == Grounder().find_all(scene, command)[0].area == area


def test_an_area_id_ends_when_the_object_moves_or_the_area_goes():
    scene = scene_from(HOUSE)
    assert ground(scene.move(3, center=(6, 1, 1)), "the sink").candidates[0].area == "hall"
    assert scene.delete(90).objects.with_id(3).area_id is None


def test_an_area_of_any_name_is_a_destination_and_a_scope():
    area = {"bbox_id": 90, "target": "assembly", "kind": "area", "bbox_3d": [5.4, 3.8, 0, 2.8, 2, 0]}
    scene = Scene.from_arrays(ROOM.cloud.xyz, objects=[*ROOM.objects, area])
    assert found(scene, "go to the cup in the assembly") == CUP
    x, y, _ = ground(scene, "go to assembly").approach
    assert scene.area_at((x, y, 0)).id == 90


def test_an_objects_points_leave_out_the_floor_and_what_lies_on_it():
    sofa, pillow = ROOM.objects.with_id(SOFA), ROOM.objects.with_id(PILLOW)
    points = ROOM.points_of(SOFA)
    assert sofa.contains(points, 0.002).all()
    assert points[:, 2].min() > 0.015
    assert not pillow.contains(points).any()
    assert len(points) > 0.6 * sofa.contains(ROOM.cloud.xyz).sum()


def test_detected_points_serve_until_a_person_moves_the_box():
    scene = with_field(ROOM, "points", {CUP: ROOM.cloud.xyz[:3]})
    np.testing.assert_equal(scene.rename(CUP, "mug").points_of(CUP), ROOM.cloud.xyz[:3])
    np.testing.assert_equal(scene.move(CUP, yaw=0).points_of(CUP), ROOM.points_of(CUP))
    assert Scene(objects=ROOM.objects).points_of(CUP).shape == (0, 3)


def test_an_unknown_id_and_a_position_without_z_are_refused():
    with pytest.raises(InputError, match="no object with the id 999"):
        ROOM.points_of(999)
    with pytest.raises(InputError, match=r"\(x, y, z\)"):
        ROOM.area_at((1, 2))


def test_an_answer_has_the_time_and_none_of_the_arrays():
    scene = ROOM
    parts = {
        "points": ROOM.cloud.xyz[:5000],
        "photograph": np.zeros((200, 200, 3), np.uint8),
        "embedding": Embedding(np.ones(4096), 0.1),
        "last_seen": 12.5,
    }
    for name, value in parts.items():
        scene = with_field(scene, name, {item.id: value for item in ROOM.objects})
    answer = ground(scene, "the cup on the desk")
    printed = json.loads(json.dumps(answer.as_json()))

    assert answer.candidates[0].last_seen == printed["candidates"][0]["last_seen"] == 12.5
    assert printed["anchors"][0]["label"] == "desk"
    assert len(pickle.dumps(answer)) < 5000


@pytest.mark.parametrize("scores", [None, {"google home": 0.9}])
def test_home_is_never_the_speaker_that_is_labelled_google_home(scores):
    speaker = {"bbox_id": 90, "target": "google home", "bbox_3d": [2.1, 0.3, 0.55, 0.1, 0.1, 0.14], "scores": scores}
    scene = Scene.from_arrays(ROOM.cloud.xyz, objects=[*ROOM.objects, speaker])
    assert (found(scene, "go home"), found(scene, "go to the google home")) == (None, 90)
    assert found(scene.add_area("home", (2.5, 1.5), (0.8, 0.8)), "go home") == 91


def test_the_dock_may_be_a_thing():
    scene = ROOM.add("charging dock", (3.8, 0.3, 0.1), (0.4, 0.3, 0.2))
    assert found(scene, "go to the dock") == scene.objects[-1].id
