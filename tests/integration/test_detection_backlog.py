"""Tests that merging a backlog of detections saves work and loses no object."""

from dataclasses import replace

import numpy as np
import pytest
from support.rooms import scattered, scene_of, thing
from support.sensor_messages import tf_message

from ground3d import Ground3dError
from ground3d.integration.detection_backlog import merge_backlog, read_detections
from ground3d.io.bag import DETECTIONS, typestore
from ground3d.io.bag_export import detections_message
from ground3d.io.detections import decode_detections
from ground3d.mapping.builder import SceneBuilder
from ground3d.settings import SceneSettings


def serialised(objects, frame="map", little_endian=True):
    message = detections_message(objects, frame, 0)
    return bytes(typestore().serialize_cdr(message, DETECTIONS, little_endian=little_endian))


def merged(*messages):
    """Merge (objects, frame) pairs, and return the labels that are left in each."""
    builder = SceneBuilder("map", SceneSettings())
    builder.add_transforms(tf_message("map", "camera", (5, 0, 0)), static=True)
    backlog = merge_backlog([read_detections(serialised(*each)) for each in messages], builder)
    return [[item.label for item in decode_detections(each.message(), 1000)] for each in backlog]


@pytest.mark.parametrize("little_endian", [True, False])
def test_a_serialised_message_gives_the_same_objects_and_a_cut_one_is_refused(little_endian):
    objects = [replace(item, id=7**item.id, yaw=item.id / 9) for item in scattered(11).objects]
    data = serialised(objects, little_endian=little_endian)
    expected = decode_detections(detections_message(objects, "map", 0), 20)
    assert list(decode_detections(read_detections(data).message(), 20)) == list(expected)
    for length in range(0, len(data), 37):
        with pytest.raises(Ground3dError, match="truncated"):
            read_detections(data[:length])


@pytest.mark.parametrize("seed", range(3))
def test_each_object_is_left_once_whatever_the_jitter_the_ids_and_the_part_in_view(seed):
    rng = np.random.default_rng(seed)
    room = [replace(item, center=(item.id % 7, item.id // 7, 0.5)) for item in scattered(40, seed).objects]
    views = [rng.permutation(len(room))[:12] for _ in range(15)]

    def sighting(number, item):
        return replace(item, id=number, center=tuple(item.center + rng.uniform(-0.02, 0.02, 3)))

    left = merged(*(([sighting(number, room[row]) for number, row in enumerate(view)],) for view in views))
    assert len(left[-1]) == 12
    assert sorted(label for each in left for label in each) == sorted(room[row].label for row in np.unique(views))


def test_boxes_are_compared_in_the_map_and_one_that_cant_be_placed_stays():
    here, there = (scene_of(thing("chair", x, 0)).objects for x in (0, 5))
    assert merged((there,), (here,), (here, "nowhere"), (here, "camera")) == [[], ["chair"], ["chair"], ["chair"]]


def test_one_later_box_stands_for_only_one_of_two_neighbours():
    cups = scene_of(thing("cup", 0, 0), thing("cup", 0.1, 0)).objects
    assert merged((cups,), ([cups[0]],)) == [["cup"], ["cup"]]
