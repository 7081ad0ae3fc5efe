"""Tests the objects that searches of the room give a builder, with stand-in models, in a room that changes."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from support.color_models import CABINET, ColorModels, detect_in_frames
from support.sensor_messages import tf_message
from support.world import CHAIR, DESK, frame_of, misplaced, tour

from ground3d.detection.detector import Detection
from ground3d.detection.frames.keyframe import process_keyframe
from ground3d.detection.frames.search import search_room
from ground3d.errors import InputError
from ground3d.io.saved_scene import SceneFile
from ground3d.mapping.builder import SceneBuilder
from ground3d.mapping.frame_store import FrameStore
from ground3d.settings import SceneSettings
from ground3d.world.objects import ObjectTable

MODELS = ColorModels(SceneSettings())
ROOM = [CHAIR, DESK, CABINET]


def new_builder():
    return SceneBuilder("map", SceneSettings(voxel_size=0.04))


def track(builder, frames, models=MODELS):
    """Do what the node does between two searches."""
    for frame in frames:
        builder.add_frame(frame)
        while keyframe := builder.next_keyframe():
            builder.add_keyframe_result(keyframe, process_keyframe(keyframe.frame, models))
    return furniture(builder.scene)


def search(builder):
    while due := builder.next_search():
        builder.add_search_result(due, search_room(due.job, MODELS))
    return furniture(builder.scene)


def furniture(scene):
    return {item.id: item.label for item in scene.objects if item.label not in ("wall", "floor")}


def only(scene, label):
    (item,) = (item for item in scene.objects if item.label == label)
    return item


@pytest.fixture
def builder():
    builder = new_builder()
    track(builder, tour(ROOM))
    search(builder)
    return builder


@pytest.mark.parametrize(
    ("off", "expected"),
    [
        ([], ROOM),
        (["detector"], ROOM),
        (["segmenter"], ROOM),
        (["detector", "segmenter"], ROOM),
        (["image_text_model"], [CHAIR, DESK]),
    ],
)
def test_each_choice_of_models_finds_what_it_can_name(off, expected):
    scene = detect_in_frames(tour(ROOM), ColorModels(SceneSettings(**dict.fromkeys(off, "none"))), new_builder())

    assert sorted(furniture(scene).values()) == sorted(block.label for block in expected)
    for block in expected:
        assert only(scene, block.label).center == pytest.approx(block.center, abs=0.25)
    assert scene.photographs.keys() == furniture(scene).keys()
    if "image_text_model" in off:
        assert (scene.embeddings, scene.embedding_model) == ({}, "")
    else:
        assert (scene.embeddings.keys(), scene.embedding_model) == (furniture(scene).keys(), "test/colors")
        assert {"cabinet", "door"} <= scene.known_labels


def test_with_nothing_that_could_name_an_object_the_settings_are_named():
    with pytest.raises(InputError, match="'detector' and 'image_text_model' are both 'none'"):
        detect_in_frames(tour(ROOM), ColorModels(SceneSettings(detector="none", image_text_model="none")))


def test_ids_last_from_the_tracker_through_searches_that_find_more():
    builder = new_builder()
    tracked = track(builder, tour([CHAIR, DESK]))
    assert sorted(tracked.values()) == ["chair", "desk"]
    assert search(builder) == tracked
    walls = {item.id for item in builder.scene.objects} - tracked.keys()
    assert builder.next_search() is None

    track(builder, tour(ROOM, start=10))
    assert search(builder) == tracked | {only(builder.scene, "cabinet").id: "cabinet"}
    assert walls
    assert walls <= {item.id for item in builder.scene.objects if item.label in ("wall", "floor")}


def test_the_tracker_neither_relabels_nor_doubles_what_a_search_gave(builder):
    mistaken = ColorModels(SceneSettings())
    mistaken.detector = lambda image: [Detection(each.box, (("toilet", 0.999),)) for each in MODELS.detector(image)]
    before = builder.scene

    track(builder, tour(ROOM, start=10))
    track(builder, tour(ROOM, start=20), mistaken)
    assert list(builder.scene.objects) == list(before.objects)
    assert (builder.scene.embeddings, builder.scene.known_labels) == (before.embeddings, before.known_labels)


def test_what_only_the_tracker_finds_comes_back_under_its_id(builder):
    def track_and_miss(start):
        chairs = {key for key, label in track(builder, tour([*ROOM, second], start)).items() if label == "chair"}
        due = builder.next_search()
        result = search_room(due.job, MODELS)
        others = ObjectTable(item for item in result.objects if not item.contains(np.array([second.center]))[0])
        builder.add_search_result(due, replace(result, objects=others))
        assert only(builder.scene, "chair")
        return chairs

    second = CHAIR.at(-1.3, 0.3)
    first_time = track_and_miss(10)
    assert (len(first_time), track_and_miss(20)) == (2, first_time)


@pytest.mark.parametrize("block", [CHAIR, CABINET])
def test_a_moved_object_keeps_its_id_whether_or_not_the_detector_knows_it(builder, block):
    before = furniture(builder.scene)
    track(builder, tour([each.at(-1.3, 0.4) if each is block else each for each in ROOM], start=10))

    assert search(builder) == before
    assert only(builder.scene, block.label).center[:2] == pytest.approx((-1.3, 0.4), abs=0.2)


def test_what_left_while_a_search_ran_stays_away(builder):
    track(builder, tour(ROOM, start=10))
    due = builder.next_search()
    assert "cabinet" not in track(builder, tour([CHAIR, DESK], start=20)).values()

    builder.add_search_result(due, search_room(due.job, MODELS))
    assert sorted(furniture(builder.scene).values()) == ["chair", "desk"]


def test_a_search_from_before_a_clearing_stays_out(builder):
    track(builder, tour(ROOM, start=10))
    due = builder.next_search()
    builder.clear()
    builder.add_search_result(due, search_room(due.job, MODELS))

    assert (len(builder.scene.objects), builder.next_search()) == (0, None)


def test_a_saved_scene_goes_on_with_its_names_and_with_what_is_out_of_view(builder, tmp_path):
    cabinet = only(builder.scene, "cabinet")
    named = ObjectTable(item.called("my chair") if item.label == "chair" else item for item in builder.scene.objects)
    builder.restore(replace(builder.scene, objects=named))
    saved = builder.save(SceneFile(tmp_path / "room.scene"))
    resumed = new_builder()
    resumed.load(tmp_path / "room.scene")
    assert (resumed.scene.embedding_model, resumed.scene.known_labels) == (saved.embedding_model, saved.known_labels)

    eyes = [(2.0, 0.0, 1.6), (1.8, -0.6, 1.6), (1.5, 0.6, 1.6)]  # with the cabinet behind
    track(resumed, [frame_of(ROOM, eye, (-1, 0, 0.4), stamp) for stamp, eye in enumerate(eyes)])
    assert search(resumed) == furniture(saved)
    assert resumed.scene.embeddings[cabinet.id].vector == pytest.approx(saved.embeddings[cabinet.id].vector, abs=1e-3)


def test_after_a_jump_of_the_map_ids_last_and_another_look_leaves_nothing_at_the_old_places():
    builder = new_builder()
    builder.add_transforms(tf_message("map", "odom", (0, 0, 0), time=0), static=True)
    track(builder, tour(ROOM))
    before = search(builder)

    builder.add_transforms(tf_message("map", "odom", (0.7, 0, 0), time=9), static=True)
    track(builder, [misplaced(frame, (0.7, 0, 0)) for frame in tour(ROOM, start=10)])
    assert search(builder).items() >= before.items()

    # Until they are seen through, the points from before the jump stretch boxes and may pass for objects.
    views = product([(2.2, -0.6, 1.6), (-2.0, 0.2, 1.6), (0.4, 2.4, 1.8)], [CABINET.center, DESK.center])
    track(builder, [misplaced(frame_of(ROOM, *view, 20 + n), (0.7, 0, 0)) for n, view in enumerate(views)])
    assert search(builder) == before
    for block in ROOM:
        assert only(builder.scene, block.label).center[0] == pytest.approx(block.center[0] + 0.7, abs=0.1)
    side_walls = [item.center[0] for item in builder.scene.objects if item.label == "wall" and abs(item.center[0]) > 2]
    assert sorted(side_walls) == pytest.approx([-2.3, 3.7], abs=0.1)


def test_the_frames_kept_are_few_and_include_a_place_seen_once_long_ago():
    store, segmented = FrameStore(), process_keyframe(frame_of([CHAIR]), MODELS).segmented

    def add(x, y):
        camera = misplaced(frame_of([], size=(4, 3)), (x, y, 0)).color_camera
        store.add(frame := replace(segmented, camera=camera), np.eye(4))
        return frame

    far = add(30, 30)
    repeated = [add(0, 0) for _ in range(5)]
    assert store.to_search()[0] == [far, repeated[-1]]
    for x, y in np.random.default_rng(0).uniform(-5, 5, (300, 2)):
        latest = add(x, y)
    kept = store.to_search()[0]
    assert (len(kept), far in kept, latest in kept) == (200, True, True)
