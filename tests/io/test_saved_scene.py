import json
import signal
import subprocess
import sys
from dataclasses import replace
from zipfile import ZipFile

import numpy as np
import pytest
from support.color_models import detect_in_frames, only_detector
from support.rooms import with_field
from support.world import CHAIR, DESK, tour

from ground3d import Scene
from ground3d.errors import InputError, NoSceneError
from ground3d.io.saved_scene import SceneFile
from ground3d.io.tables import write_table
from ground3d.mapping.builder import SceneBuilder
from ground3d.settings import SceneSettings
from ground3d.world.objects import Embedding, ObjectTable

# No photograph is ever encoded, so the program is certain to be in the middle of the file when it is killed.
STALLED_SAVE = """
import sys, time, PIL.Image
from ground3d import Scene
def stall(_):
    print("writing", flush=True)
    time.sleep(100)
scene = Scene.load(sys.argv[1])
PIL.Image.fromarray = stall
scene.save(sys.argv[1])
"""


@pytest.fixture(scope="module")
def scene():
    seen = Scene.from_snapshot(detect_in_frames(tour([CHAIR, DESK]), only_detector()))
    embeddings = {item.id: Embedding(np.eye(4, dtype="f4")[item.id], 0.1 + item.id) for item in seen.objects}
    seen = with_field(with_field(seen, "embedding", embeddings), "last_seen", {0: 1700000000.25, 1: None})
    seen = with_field(seen, "points", {0: seen.cloud.xyz[:5], 1: seen.cloud.xyz[5:8]})
    return replace(seen, embedding_model="some/model", known_labels=frozenset({"desk", "cup"}))


def embedded_parts(scene):
    embeddings = {key: (value.vector.tolist(), value.label_similarity) for key, value in scene.embeddings.items()}
    return embeddings, scene.embedding_model, scene.known_labels


def rewrite(path, members=None, **manifest):
    with ZipFile(path) as archive:
        files = {name: archive.read(name) for name in archive.namelist()} | (members or {})
    files["scene.json"] = json.dumps(json.loads(files["scene.json"]) | manifest)
    with ZipFile(path, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)


@pytest.fixture
def saved(scene, tmp_path):
    scene.save(tmp_path / "room.scene")
    return tmp_path / "room.scene"


def test_a_scene_comes_back_whole(scene, saved):
    loaded = Scene.load(saved)

    assert list(loaded.objects) == list(scene.objects)
    assert embedded_parts(loaded) == embedded_parts(scene)
    assert (len(loaded.photographs), loaded.objects_from) == (2, "frames")
    assert [item.last_seen for item in loaded.objects] == [1700000000.25, None]
    np.testing.assert_equal([loaded.points_of(0), loaded.points_of(1)], [scene.cloud.xyz[:5], scene.cloud.xyz[5:8]])
    np.testing.assert_equal(
        (loaded.cloud.xyz, loaded.cloud.rgb, loaded.photographs), (scene.cloud.xyz, scene.cloud.rgb, scene.photographs)
    )


def test_kill_9_during_a_save_leaves_the_earlier_scene(scene, saved):
    before = saved.read_bytes()
    with subprocess.Popen([sys.executable, "-c", STALLED_SAVE, saved], stdout=subprocess.PIPE) as writer:
        assert writer.stdout.readline() == b"writing\n"
        writer.send_signal(signal.SIGKILL)

    assert saved.read_bytes() == before
    assert len(list(saved.parent.iterdir())) == 2
    scene.save(saved)
    assert list(saved.parent.iterdir()) == [saved]


@pytest.mark.parametrize("seed", range(20))
def test_a_damaged_file_is_refused_or_unharmed(scene, saved, seed):
    random, data = np.random.default_rng(seed), bytearray(saved.read_bytes())
    data[random.choice([random.integers(4, 900), random.integers(len(data)), -random.integers(1, 400)])] ^= 0x55
    saved.write_bytes(data[: random.integers(5, len(data))] if seed < 3 else data)
    try:
        loaded = Scene.load(saved)
    except InputError:
        return
    assert list(loaded.objects) == list(scene.objects)
    assert embedded_parts(loaded) == embedded_parts(scene)
    np.testing.assert_equal(
        (loaded.cloud.xyz, loaded.cloud.rgb, loaded.photographs), (scene.cloud.xyz, scene.cloud.rgb, scene.photographs)
    )


def test_limits_and_later_formats_are_refused(saved):
    with pytest.raises(InputError, match="max_points"):
        Scene.load(saved, max_points=10)
    with ZipFile(saved, "w") as archive:
        archive.writestr("scene.json", '{"ground3d_format": 4}')
    with pytest.raises(InputError, match="format 4, and this ground3d reads 1 to 3"):
        Scene.load(saved)


def test_every_edit_comes_back_with_the_detectors_scores(scene, saved):
    edited = scene.rename(0, "stool").rename(0, "Bertha").delete(1).add_area("Bay 7", (0, 0), (9, 9))
    edited = with_field(edited, "area_id", {0: 2})
    edited.save(saved)
    loaded = Scene.load(saved).objects

    assert (list(loaded), loaded.deleted) == (list(edited.objects), edited.objects.deleted)
    assert (loaded[0].name, loaded[0].given_label, loaded[0].scores) == ("Bertha", "stool", scene.objects[0].scores)
    assert [(area.id, area.is_drawn) for area in loaded.areas] == [(2, True)]


def test_format_2_keeps_a_confirmed_label_and_tells_a_thing_from_an_area(saved):
    rows = [
        {"bbox_id": 0, "target": "chair", "bbox_3d": [0, 0, 0.4, 0.5, 0.5, 0.8]},
        {"bbox_id": 1, "target": "google home", "bbox_3d": [1, 0, 0.9, 0.1, 0.1, 0.14]},
        {"bbox_id": 2, "target": "dock", "bbox_3d": [1, 1, 0, 0.2, 0.2, 0]},
    ]
    corrections = {"renamed": [0], "drawn": [2], "deleted": []}
    rewrite(saved, {"objects.json": json.dumps(rows)}, ground3d_format=2, corrections=corrections, points=[])
    objects = Scene.load(saved).objects

    assert [item.given_label for item in objects] == ["chair", None, None]
    assert [(area.label, area.is_drawn) for area in objects.areas] == [("dock", True)]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"embedding_size": 10**9}, "embedding_size"),
        ({"embedding_size": 2}, "too large"),
        ({"embedding_size": 8}, "damaged"),
        ({"embeddings": [[0, float("nan")], [1, 0.1]]}, "finite"),
        ({"embeddings": [[0, 0.1]] * 30_000}, "max_objects"),
        ({"known_labels": ["x" * 5000]}, "known_labels"),
        ({"members": {"embeddings.float32": np.full(8, np.nan, "<f4").tobytes()}}, "unit length"),
        ({"members": {"embeddings.float32": bytes(32)}}, "unit length"),
        ({"points": [[0, -1]]}, "points"),
        ({"points": [[0, 10**9]]}, "max_points"),
        ({"points": [[0, 9]]}, "damaged"),
        ({"members": {"object_points.float32": np.full(24, np.nan, "<f4").tobytes()}}, "NaN"),
        ({"members": {"objects.json": '[{"id": 0}]'}}, "objects.json is damaged"),
    ],
)
def test_unsound_parts_are_refused(saved, change, cause):
    rewrite(saved, **change)
    with pytest.raises(InputError, match=cause):
        Scene.load(saved)


def test_embeddings_follow_their_objects_into_a_table_with_other_ids(scene, saved, tmp_path):
    table = ObjectTable([replace(scene.objects.with_id(1), id=7)])
    write_table(tmp_path / "room.json", table)
    builder = SceneBuilder("map", SceneSettings())
    builder.load(saved)
    assert embedded_parts(builder.scene) == embedded_parts(scene)
    builder.set_objects(table)

    expected = {7: embedded_parts(scene)[0][1]}, "some/model"
    assert embedded_parts(Scene.load(saved, tmp_path / "room.json")) == (*expected, scene.known_labels)
    assert embedded_parts(builder.scene) == (*expected, frozenset())


def test_a_save_never_replaces_another_kind_of_file(scene, tmp_path):
    (tmp_path / "room.ply").write_text("ply")
    with pytest.raises(InputError, match="left as it is"):
        scene.save(tmp_path / "room.ply")
    with pytest.raises(InputError, match="Can't write"):
        scene.save(tmp_path / "nowhere/room.scene")


def test_a_builder_saves_clears_and_loads(saved):
    builder = SceneBuilder("map", SceneSettings())
    builder.load(saved)
    builder.save(SceneFile(saved))
    builder.clear()
    with pytest.raises(NoSceneError):
        builder.save(SceneFile(saved))
    builder.load(saved)

    assert (builder.scene.version, len(builder.scene.objects), builder.needs_cloud_detection) == (3, 2, False)
    with pytest.raises(InputError, match="saved in the frame 'map'"):
        SceneBuilder("world", SceneSettings()).load(saved)
