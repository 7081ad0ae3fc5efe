"""Tests the objects that the builder makes from RGB-D frames, in a room that changes."""

from dataclasses import replace

import numpy as np
import pytest
from support.color_models import only_detector
from support.sensor_messages import tf_message
from support.world import CHAIR, CUP, DESK, detect_by_color, frame_of, misplaced, tour

from ground3d.detection.detector import Detection
from ground3d.detection.frames.keyframe import process_keyframe
from ground3d.geometry.arrays import yaw_rotation
from ground3d.geometry.box import Box, iou
from ground3d.mapping.builder import SceneBuilder
from ground3d.mapping.offline_detection import OfflineDetection
from ground3d.settings import SceneSettings
from ground3d.world.objects import ObjectTable


@pytest.fixture
def builder():
    return SceneBuilder("map", SceneSettings())


def feed(builder, frames, detector=detect_by_color):
    for frame in frames:
        builder.add_frame(frame)
        if detector:
            OfflineDetection(only_detector(detector)).process_keyframes(builder)
    return {item.id: (item.label, round(item.center[0], 1) + 0) for item in builder.scene.objects}


def rename(builder, label):
    scene = builder.scene
    builder.restore(replace(scene, objects=ObjectTable(item.called(label) for item in scene.objects)))


@pytest.mark.parametrize("yaw", [0.0, 0.5])
def test_views_merge_into_one_tight_box_each_with_a_photograph(builder, yaw):
    eyes = [(1.5, -1.5, 1.6), (0.8, 0.6, 1.6), (-2.2, 0.2, 1.6), (-1.0, 0.9, 1.4), (-0.6, 1.0, 1.4), (-2.0, -1.5, 1.6)]
    frames = [
        frame_of([CHAIR, DESK, CUP], eye, gaze, size=(320, 240)) for eye in eyes for gaze in (CHAIR.center, CUP.center)
    ]
    feed(builder, [misplaced(frame, yaw=yaw) for frame in frames])

    scene = builder.scene
    assert sorted(item.label for item in scene.objects) == ["chair", "cup", "desk"]
    for block, min_iou in ((CHAIR, 0.75), (DESK, 0.75), (CUP, 0.4)):
        (item,) = (item for item in scene.objects if item.label == block.label)
        assert iou(item, Box(center=tuple(yaw_rotation(yaw) @ block.center), size=block.size, yaw=yaw)) > min_iou
        assert item.color == pytest.approx(block.color, abs=25)
        photograph = scene.photographs[item.id]
        assert (photograph == block.color).all(axis=2).mean() > 0.2


@pytest.mark.parametrize("taken", [0.6, 1.0])
def test_chairs_that_one_frame_showed_apart_stay_two_when_a_box_takes_in_the_neighbour(builder, taken):
    frame = frame_of([CHAIR.at(-0.3, 0), CHAIR.at(0.3, 0)], (0, -2.2, 1.6))
    assert feed(builder, [frame, replace(frame, stamp=10)]) == {0: ("chair", -0.3), 1: ("chair", 0.3)}

    result = process_keyframe(frame, only_detector())
    left, right = result.observations
    both = np.concatenate([left.points, right.points[right.points[:, 0] < 0.05 + 0.5 * taken]])
    builder.add_frame(replace(frame, stamp=20))
    builder.add_keyframe_result(builder.next_keyframe(), replace(result, observations=[replace(left, points=both)]))
    assert len(builder.scene.objects) == 2


def test_a_long_look_at_one_end_does_not_shrink_an_object(builder):
    feed(builder, tour([DESK]))
    feed(builder, [frame_of([DESK], (-0.1, 0.9, 1.2), (0.1, 2, 0.5), stamp=10 * n) for n in range(1, 20)])

    (desk,) = builder.scene.objects
    assert desk.size == pytest.approx(DESK.size, abs=0.1)


def test_a_detector_that_lags_adds_nothing_that_has_left_since(builder):
    feed(builder, [*tour([CHAIR]), *tour([], start=10)], detector=None)
    OfflineDetection(only_detector()).process_keyframes(builder)

    assert not builder.scene.objects


def test_a_doubtful_glimpse_is_no_object_and_runners_up_are_kept(builder):
    def unsure(score):
        return lambda image: [
            Detection(item.box, (("chair", score), ("stool", 0.02))) for item in detect_by_color(image)
        ]

    assert feed(builder, tour([CHAIR])[:1], unsure(0.96)) == {}
    feed(builder, tour([CHAIR])[1:2], unsure(0.98))
    assert builder.scene.objects[0].scores == (("chair", 0.97), ("stool", 0.02))


@pytest.mark.parametrize("restarted", [False, True])
def test_the_best_photograph_stays(builder, restarted):
    near, far = (frame_of([CHAIR], (0.3, y, 1.5), stamp=-y) for y in (-1.7, -2.9))
    feed(builder, [far, near])
    if restarted:
        builder.restore(builder.scene)
    feed(builder, [replace(far, stamp=20)])

    np.testing.assert_array_equal(
        builder.scene.photographs[0], process_keyframe(near, only_detector()).observations[0].photograph
    )


def test_an_object_goes_when_its_place_is_seen_empty_and_not_before(builder):
    before = feed(builder, tour([CHAIR]))
    looking_away = frame_of([], gaze=(3, -2, 1), stamp=10)
    hidden = frame_of([replace(DESK, color=(0, 0, 0), center=(0.7, -1, 1), size=(1.5, 0.2, 2))], stamp=20)
    blind = frame_of([], stamp=30)
    blind.depth[20:100, 50:110] = np.nan
    assert feed(builder, [looking_away, hidden, blind]) == before == {0: ("chair", 0)}

    assert feed(builder, tour([], start=40), detector=None) == {}
    assert not builder.scene.photographs
    assert not Box(center=(0, 0, 0.6), size=(0.6, 0.6, 0.7)).contains(builder.scene.cloud.xyz).any()


@pytest.mark.parametrize("x", [0.4, 1.0])
@pytest.mark.parametrize("restarted", [False, True])
def test_a_moved_chair_is_not_two_chairs_and_keeps_its_name(builder, x, restarted):
    feed(builder, tour([CHAIR]))
    if restarted:
        rename(builder, "my chair")

    assert feed(builder, tour([CHAIR.at(x, 0)], start=10)) == {0: ("my chair" if restarted else "chair", x)}


def test_a_chair_seen_in_its_new_place_first_is_the_same_chair_once_the_old_is_seen(builder):
    feed(builder, tour([CHAIR]))
    moved = CHAIR.at(2.4, -2.4)
    facing = [frame_of([moved], eye, moved.center, stamp=10) for eye in [(0.6, -2.6, 1.5), (2.6, -0.6, 1.5)]]

    assert len(feed(builder, facing)) == 2
    assert feed(builder, [frame_of([moved], stamp=20)]) == {0: ("chair", 2.4)}


def test_a_name_outlives_further_sightings(builder):
    feed(builder, tour([CHAIR]))
    rename(builder, "my throne")

    assert feed(builder, tour([CHAIR], start=10)) == {0: ("my throne", 0)}
    assert builder.scene.objects[0].size == pytest.approx(CHAIR.size, abs=0.1)


def test_a_corrected_map_doubles_nothing(builder):
    builder.add_transforms(tf_message("map", "odom", time=1), static=False)
    feed(builder, tour([CHAIR], start=1))
    builder.add_transforms(tf_message("map", "odom", (0, -0.9, 0), time=10), static=False)
    # It now seems to stand before its old place, which it hides.
    after = [misplaced(frame_of([CHAIR], (x, -2, 0.5), stamp=10), (0, -0.9, 0)) for x in (-0.15, 0.15)]

    assert feed(builder, after) == {0: ("chair", 0)}
    assert builder.scene.objects[0].center[1] == pytest.approx(-0.9, abs=0.1)


def test_a_still_camera_gives_few_keyframes_and_a_table_none(builder):
    frame, detector_calls = frame_of([CHAIR]), []
    feed(builder, [replace(frame, stamp=n / 30) for n in range(330)], lambda image: detector_calls.append(image) or [])
    assert len(detector_calls) == 3

    builder.set_objects(ObjectTable())
    builder.add_frame(replace(frame, stamp=99))
    assert builder.next_keyframe() is None


def test_what_was_detected_before_a_clearing_stays_out(builder):
    for frame in tour([CHAIR]):
        builder.add_frame(frame)
    keyframes = list(iter(builder.next_keyframe, None))
    builder.clear()
    for keyframe in keyframes:
        builder.add_keyframe_result(keyframe, process_keyframe(keyframe.frame, only_detector()))

    assert (len(keyframes), len(builder.scene.objects), len(builder.scene.cloud)) == (3, 0, 0)
