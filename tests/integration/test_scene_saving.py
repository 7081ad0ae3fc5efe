"""Tests where the node's scene is saved when its file can't or must not be written."""

import os

import numpy as np
import pytest
from support.sensor_messages import cloud_message, detection, detections_message
from trimesh import PointCloud

from ground3d import Ground3dError, Scene
from ground3d.integration.live_scene import LiveScene, edits
from ground3d.settings import SceneSettings

POINTS = np.random.default_rng(0).uniform((-2, -2, 0), (2, 2, 1), (200, 3))


def live_scene(path):
    live = LiveScene("map", "", SceneSettings(), {})
    live.load_scene_file(path)
    return live


def see(live, label):
    live.builder.add_detections(detections_message(detection(label, (0, 0, 0.5), id="1")))


def labels_in(path):
    return [item.label for item in Scene.load(path).objects]


@pytest.fixture
def path(tmp_path):
    live = live_scene(tmp_path / "room.scene")
    live.builder.set_map(cloud_message(POINTS))
    see(live, "chair")
    live.close()
    return tmp_path / "room.scene"


def test_a_scene_that_is_only_repeated_is_not_written_again(path):
    live, inode = live_scene(path), path.stat().st_ino
    live.builder.set_map(cloud_message(POINTS))
    see(live, "chair")
    live.close()
    assert (path.stat().st_ino, labels_in(path)) == (inode, ["chair"])


def test_a_cleared_scene_is_kept_beside_the_file_until_it_is_saved(path):
    live, spare = live_scene(path), path.with_name("room-unsaved.scene")
    live.builder.clear()
    see(live, "desk")
    assert str(spare) in live.save_correction()
    assert (labels_in(path), labels_in(spare)) == (["chair"], ["desk"])
    live.save()
    assert (labels_in(path), spare.exists()) == (["desk"], False)


def test_a_spare_file_of_an_earlier_run_stays(path):
    for label in ("desk", "lamp"):
        live = live_scene(path)
        live.builder.clear()
        see(live, label)
        live.close()
    assert [labels_in(path.with_name(f"room-unsaved{end}.scene")) for end in ("", "-2")] == [["desk"], ["lamp"]]


@pytest.mark.parametrize(("later_by", "count"), [(10, 1), (-10, 0)])
def test_a_start_warns_of_a_newer_spare_file(path, later_by, count):
    Scene.load(path).rename(1, "Bertha").save(spare := path.with_name("room-unsaved.scene"))
    os.utime(spare, (0, path.stat().st_mtime + later_by))
    live, warnings = live_scene(path), []
    live.saver.start(pytest.fail, warnings.append)
    live.save()
    live.close()
    assert [str(spare) in warning for warning in warnings] == [True] * count
    assert labels_in(spare) == ["Bertha"]


def test_corrections_to_a_cloud_file_are_kept_beside_it(tmp_path):
    PointCloud(POINTS).export(path := tmp_path / "room.ply")
    before, live = path.read_bytes(), live_scene(path)
    see(live, "chair")
    live.save_correction()
    assert list(tmp_path.iterdir()) == [path]
    live.builder.edit(lambda scene: edits.rename(scene, 1, "Bertha"))
    live.close()
    assert (path.read_bytes(), labels_in(tmp_path / "room-unsaved.scene")) == (before, ["Bertha"])


def test_a_scene_whose_folder_is_gone_ends_in_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    live = live_scene(tmp_path / "unmounted/room.scene")
    see(live, "chair")
    with pytest.raises(Ground3dError, match="Can't write"):
        live.save()
    live.close()
    assert labels_in(tmp_path / "room-unsaved.scene") == ["chair"]


def test_a_table_at_the_start_takes_no_correction_out_of_the_file(path, tmp_path):
    Scene.load(path).rename(1, "Bertha").save(path)
    (tmp_path / "room.json").write_text('[{"bbox_id": 1, "target": "desk", "bbox_3d": [1.5, 1.5, 0.4, 1, 1, 0.8]}]')
    live = live_scene(path)
    live.load_objects_file(tmp_path / "room.json")
    live.close()
    assert labels_in(path) == ["desk", "Bertha"]
