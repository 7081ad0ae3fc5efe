import json

import pytest

from ground3d.errors import InputError
from ground3d.scene.scene import Scene

HEADER = "ply\nformat ascii 1.0\nelement vertex 2\nproperty float x\nproperty float y\nproperty float z\nend_header\n"


def room(folder, *places, yaw=0):
    rows = [{"bbox_id": x, "target": "bench", "bbox_3d": [x, 1, 0.5, 0.5, 3, 1], "yaw": yaw} for x in places]
    (folder / "room.json").write_text(json.dumps(rows))
    (folder / "room.ply").write_text(HEADER + "0 0 0\n4 4 0\n")
    return folder / "room.ply", str(folder / "room.json")


def test_either_part_may_be_left_out(tmp_path):
    cloud, objects = room(tmp_path, 50)
    scenes = Scene.load(), Scene.load(cloud=cloud), Scene.load(objects=objects)
    assert [(len(scene.cloud), len(scene.objects)) for scene in scenes] == [(0, 0), (2, 0), (0, 1)]


def test_a_table_is_refused_only_if_wholly_outside_its_cloud(tmp_path):
    assert len(Scene.load(*room(tmp_path, 1, 50)).objects) == 2
    assert len(Scene.load(*room(tmp_path, 5, yaw=1.57)).objects) == 1
    with pytest.raises(InputError, match="wholly outside the cloud"):
        Scene.load(*room(tmp_path, 5, 50))


@pytest.mark.parametrize("settings", [{"max_points": 1}, {"max_objects": 1}, {"units": "feet"}, {"up": "y"}])
def test_settings_are_checked_and_applied(tmp_path, settings):
    with pytest.raises(InputError, match=f"'{next(iter(settings))}'"):
        Scene.load(*room(tmp_path, 1, 2), **settings)
