"""Tests a person's edits: what each does, and that none is undone by any detector or by a restart."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from support.color_models import CABINET, ColorModels, detect_in_frames, find_in_cloud
from support.rooms import scattered, scene_of, thing
from support.sensor_messages import detection, detections_message
from support.world import CHAIR, DESK, tour

from ground3d import Ground3dError, Grounder, Scene
from ground3d.demo.room import load_room
from ground3d.io.saved_scene import SceneFile
from ground3d.mapping import edits
from ground3d.mapping.builder import SceneBuilder
from ground3d.settings import SceneSettings
from ground3d.world.objects import ObjectTable

ROOM, GROUNDER = load_room(), Grounder()
RED_CHAIR = GROUNDER.ground(ROOM, "the red chair").candidates[0].id
ROW = scene_of(*(thing(label, 2 * x, 0) for x, label in enumerate(["chair", "desk", "lamp", "box", "plant", "couch"])))


def found(scene, text):
    answer = GROUNDER.ground(scene, text)
    return answer.candidates[0].id if answer.status == "found" else None


def rows(scene):
    return sorted((item.id, item.label, np.round(item.center, 1).tolist()) for item in scene.objects)


def test_a_name_answers_and_the_object_stays_what_it_was():
    named = ROOM.rename(RED_CHAIR, "Bertha")
    assert ROOM.objects.with_id(RED_CHAIR).label == "chair"
    assert {found(named, text) for text in ("go to Bertha", "go to bertha", "go to the red chair")} == {RED_CHAIR}
    for text in ("the chair left of the desk", "the tallest plant", "go to the sofa", "how many chairs are there?"):
        before, after = (GROUNDER.ground(scene, text).candidates for scene in (ROOM, named))
        assert [(item.id, item.probability) for item in after] == [(item.id, item.probability) for item in before]


@pytest.mark.parametrize("label", ["trash can", "air purifier"])
@pytest.mark.parametrize("scores", [(), (("chair", 0.9), ("stool", 0.1))])
def test_a_corrected_object_no_longer_answers_to_its_wrong_label(label, scores):
    scene = scene_of(thing("chair", 0, 0, scores=scores), thing("desk", 2, 0, scores=scores and (("desk", 0.9),)))
    for corrected in (scene.rename(0, label), scene.rename(0, "Bob").rename(0, label)):
        assert (found(corrected, f"go to the {label}"), found(corrected, "go to the chair")) == (0, None)
    assert found(scene.rename(0, label).rename(0, "Bob"), "go to the chair") is None


def test_confirming_a_doubtful_label_makes_it_found():
    scene = scene_of(*(thing("box", x, 0, scores=(("box", 0.3), ("printer", 0.25))) for x in (0, 2)))
    assert (found(scene, "go to the box"), found(scene.rename(1, "box"), "go to the box")) == (None, 1)


@pytest.mark.parametrize("name", ["kitchen", "Bay 7", "Zorp"])
def test_an_area_is_a_destination_and_a_scope(name):
    scene = ROOM.add_area(name, (5.4, 3.8), (2.8, 2.0))
    assert (found(scene, f"go to {name}"), found(scene, f"go to the cup in {name}")) == (scene.objects[-1].id, 33)


@pytest.mark.parametrize("seed", range(5))
def test_a_merged_box_holds_its_parts_and_no_id_is_used_again(seed):
    rng = np.random.default_rng(seed)
    scene = Scene(objects=ObjectTable(replace(item, yaw=rng.uniform(-3, 3)) for item in scattered(6, seed).objects))
    merged = scene.merge([1, 5, 3])
    assert [item.id for item in merged.objects] == [0, 1, 2, 4]
    assert all(merged.objects[1].contains(scene.objects[part].corners, 1e-9).all() for part in (1, 3, 5))
    assert merged.add("cup", (0, 0, 0), (1, 1, 1)).objects[-1].id == 6


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (partial(ROW.rename, 99, "x"), "no object with the id 99"),
        (partial(ROW.rename, 0, " \n"), "needs a letter"),
        (partial(ROW.rename, 0, "x" * 501), "over the limit"),
        (partial(ROW.merge, [1, 1]), "two or more"),
        (partial(ROW.move, 0, center=(1, 2)), "three numbers"),
        (partial(ROW.move, 0, yaw=float("nan")), "NaN"),
        (partial(ROW.move, 0, size=(1, 1, -1)), "negative"),
        (partial(ROW.add, "cup", (0, 0, 1e30), (1, 1, 1)), "absurd"),
        (partial(ROW.add_area, "hall", (0, 0), (0, 2)), "two sides"),
    ],
)
def test_a_bad_edit_names_its_cause(edit, cause):
    with pytest.raises(Ground3dError, match=cause):
        edit()


def restarted(builder, tmp_path):
    builder.save(SceneFile(tmp_path / "room.scene"))
    builder = SceneBuilder("map", SceneSettings(voxel_size=0.04))
    builder.load(tmp_path / "room.scene")
    return builder


DETECTED = ObjectTable(replace(item, scores=((item.label, 0.8),)) for item in ROW.objects)
SOURCES = {
    "topic": lambda builder: builder.add_detections(
        detections_message(*(detection(item.label, item.center, item.size, scores=item.scores) for item in DETECTED))
    ),
    "cloud": lambda builder: find_in_cloud(builder, DETECTED),
    "table": lambda builder: builder.set_objects(ROW.objects),
}


@pytest.mark.parametrize("source", SOURCES)
def test_every_edit_outlives_detection_and_a_restart(source, tmp_path):
    builder = SceneBuilder("map", SceneSettings())
    SOURCES[source](builder)
    for edit in (
        lambda scene: edits.rename(scene, 0, "Bertha"),
        lambda scene: edits.delete(scene, 5),
        lambda scene: edits.merge(scene, [2, 3]),
        lambda scene: edits.move(scene, 4, (8, 3, 0.5), None, None),
        lambda scene: edits.rename(scene, 1, "piano"),
        lambda scene: edits.add(scene, "cup", (9, 9, 1), (0.1, 0.1, 0.1), 0),
        lambda scene: edits.add_area(scene, "hall", (0, 0), (3, 3), 0),
    ):
        edited = builder.edit(edit)
    assert [label for _, label, _ in rows(edited)] == ["Bertha", "piano", "lamp", "plant", "cup", "hall"]
    for _ in range(2):
        for _ in range(3):
            SOURCES[source](builder)
            assert rows(builder.scene) == rows(edited)
        builder = restarted(builder, tmp_path)


def test_edits_outlive_more_frames_and_searches_and_new_objects_still_come(tmp_path):
    builder, models = SceneBuilder("map", SceneSettings(voxel_size=0.04)), ColorModels(SceneSettings())
    ids = {item.label: item.id for item in detect_in_frames(tour([CHAIR, DESK]), models, builder).objects}
    builder.edit(lambda scene: edits.delete(scene, ids["chair"]))
    builder.edit(lambda scene: edits.rename(edits.move(scene, ids["desk"], None, (1, 1, 1), None), ids["desk"], "Bob"))
    for start in (100, 200):
        scene = detect_in_frames(tour([CHAIR, DESK, CABINET], start), models, builder)
        assert sorted(item.label for item in scene.objects if item.label not in ("wall", "floor")) == ["Bob", "cabinet"]
        assert (scene.objects.with_id(ids["desk"]).size, ids["desk"] in scene.photographs) == ((1, 1, 1), True)
        builder = restarted(builder, tmp_path)


def test_deleting_one_of_two_boxes_around_an_object_keeps_the_other():
    both = ObjectTable(replace(DETECTED[0], id=number, center=(0.1 * number, 0, 0.45)) for number in range(2))
    builder = SceneBuilder("map", SceneSettings())
    find_in_cloud(builder, both)
    builder.edit(lambda scene: edits.delete(scene, 1))
    find_in_cloud(builder, both)
    assert [item.id for item in builder.scene.objects] == [0]
