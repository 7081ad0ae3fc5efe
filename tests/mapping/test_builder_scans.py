from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from threading import Event

import numpy as np
import pytest
from scipy.spatial import KDTree
from support import bags
from support.color_models import find_in_cloud
from support.sensor_messages import cloud_message, detection, detections_message, tf_message
from support.world import CHAIR, DESK, cast, scan_of

from ground3d import Scene
from ground3d.geometry.box import Box
from ground3d.geometry.cloud import Voxels
from ground3d.mapping.builder import SceneBuilder
from ground3d.settings import SceneSettings
from ground3d.world.objects import ObjectTable

EYE = (1.2, -1.2, 1.0)
SEAT = Box(center=(0, 0, 0.6), size=(0.6, 0.6, 0.7))


@pytest.fixture
def builder():
    builder = SceneBuilder("map", SceneSettings())
    builder.add_transforms(tf_message("map", "lidar", EYE), static=True)
    return builder


def scan(builder, *blocks):
    builder.add_scan(cloud_message(scan_of(blocks, EYE), "lidar"))
    return builder.scene


def test_scans_add_to_a_map_and_a_map_replaces_them(builder):
    builder.set_map(cloud_message([[9, 0, 0]]))
    builder.add_scan(cloud_message([[1, 0, 0], [1.001, 0, 0]], "lidar"))
    builder.add_scan(cloud_message([], "lidar"))
    np.testing.assert_allclose(builder.scene.cloud.xyz, [[2.201, -1.2, 1], [9, 0, 0]])

    builder.set_map(cloud_message([[5, 5, 5]]))
    builder.add_scan(cloud_message([[6, 6, 6]]))
    assert builder.scene.cloud.xyz.tolist() == [[5, 5, 5], [6, 6, 6]]


def test_one_scan_clears_what_it_sees_through_and_nothing_else(builder):
    before = scan(builder, CHAIR, DESK)
    count = len(before.cloud)
    assert len(scan(builder, CHAIR, DESK).cloud) == count

    assert not SEAT.contains(scan(builder, DESK).cloud.xyz).any()
    assert SEAT.contains(before.cloud.xyz).sum() > 500


def test_detections_do_not_wait_for_a_scan(builder, monkeypatch):
    begun, may_end, adding = Event(), Event(), Voxels.adding
    monkeypatch.setattr(Voxels, "adding", lambda *given: (begun.set(), may_end.wait(60), adding(*given))[-1])
    with ThreadPoolExecutor() as threads:
        scanned = threads.submit(scan, builder, CHAIR)
        begun.wait(60)
        builder.add_detections(detections_message(detection("chair", CHAIR.center, CHAIR.size)))
        assert (len(builder.scene.objects), len(builder.scene.cloud)) == (1, 0)
        may_end.set()

    assert len(scanned.result().objects) == 1
    assert scanned.result().cloud


def test_a_sparse_lidar_leaves_the_floor_between_its_rings(builder):
    floor = np.stack([*np.mgrid[-2.9:2.9:0.1, -2.9:2.9:0.1].reshape(2, -1), np.zeros(58 * 58)], axis=1)
    builder.set_map(cloud_message(floor))
    up, around = np.radians(np.mgrid[-25:6:2, 0:360:0.2]).reshape(2, -1)
    rays = np.stack([np.cos(up) * np.cos(around), np.cos(up) * np.sin(around), np.sin(up)], axis=1)
    builder.add_scan(cloud_message(rays * cast([], np.array(EYE), rays)[0][:, None], "lidar"))

    assert KDTree(builder.scene.cloud.xyz).query(floor)[0].max() < 0.04


def test_a_scan_in_a_fixed_frame_clears_nothing(builder):
    builder.set_map(cloud_message([[1, 0, 0]]))
    builder.add_scan(cloud_message(scan_of([], EYE) * 5))

    assert [1, 0, 0] in builder.scene.cloud.xyz.tolist()


def test_a_detection_goes_with_its_object_and_a_tables_row_stays(builder):
    top = replace(CHAIR, center=(0, 0, 0.88), size=(0.5, 0.5, 0.04))  # a table, under which every ray passes
    pane = detection("window", (2, 1, 1.5), (1, 0.05, 1))
    builder.add_detections(detections_message(detection("table", CHAIR.center, CHAIR.size), pane))
    table = builder.scene.objects
    assert len(scan(builder, top).objects) == 2
    assert [item.label for item in scan(builder).objects] == ["window"]

    builder.set_objects(table)
    assert len(scan(builder).objects) == 2


def test_a_new_search_of_the_cloud_keeps_ids_and_names(builder):
    find_in_cloud(builder, ObjectTable([bags.thing(0, "object"), bags.thing(1, "object", 2), bags.thing(2, "tv", 4)]))
    first, *others = builder.scene.objects
    builder.restore(replace(builder.scene, objects=ObjectTable([first.called("my desk"), *others])))
    find_in_cloud(
        builder, ObjectTable([bags.thing(0, "sofa", 2.1), bags.thing(1, "bed", 0.1), bags.thing(2, "cup", 7)])
    )
    assert {item.id: item.label for item in builder.scene.objects} == {0: "my desk", 1: "sofa", 3: "cup"}

    builder.add_detections(detections_message(detection("lamp", (9, 9, 0))))
    assert [item.label for item in builder.scene.objects] == ["my desk", "lamp"]
    assert not builder.needs_cloud_detection


@pytest.mark.parametrize(
    ("topic", "settings"), [("/robot/scan_points", {}), ("/velodyne", {"scan_points_topic": "velodyne"})]
)
def test_a_bags_scans_add_up(tmp_path, topic, settings):
    recording = [(time, topic, bags.points([(time, 0, 0)])) for time in (1, 2, 3)]

    assert len(Scene.load(bags.record(tmp_path / "run", recording), **settings).cloud) == 3
