import json
import sys
from pathlib import Path

import PIL.Image
import pytest
import trimesh
from support import furnished
from support.benchmark import cli  # noqa: F401
from support.color_models import use_color_models
from support.world import CHAIR, DESK, detect_by_color, export, tour

from ground3d import Grounder, Scene


@pytest.fixture
def run(cli, monkeypatch):  # noqa: F811
    export(Path("frames"), tour([CHAIR, DESK]))
    use_color_models(monkeypatch)
    monkeypatch.setenv("XDG_CACHE_HOME", str(Path("cache").absolute()))
    return cli


def labels(path):
    return {row["bbox_id"]: row["target"] for row in json.loads(Path(path).read_text())}


def furniture(by_id):
    return sorted(label for label in by_id.values() if label not in ("wall", "floor"))


def best(printed):
    return json.loads(printed.out)["candidates"][0]


def test_frames_give_a_table_and_a_scene_and_a_name_lasts(run):
    printed = run("detect", "frames", "--out", "new/room.json", "--save", "room.scene")
    assert (printed.out, furniture(labels("new/room.json"))) == ("", ["chair", "desk"])

    table = Path("new/room.json")
    table.write_text(table.read_text().replace('"target": "desk"', '"target": "my desk"'))
    named = labels(table)
    for source in ("room.scene", "frames"):
        run("detect", source, "--out", table, "--save", "room.scene")
        scene = Scene.load("room.scene")
        assert labels(table) == named == {item.id: item.label for item in scene.objects}
        assert scene.photographs.keys() == scene.embeddings.keys()
        assert sorted(named[key] for key in scene.photographs) == furniture(named)
    assert best(run("ground", "room.scene", "go to my desk", "--json"))["label"] == "my desk"


def test_a_saved_scenes_corrections_outlive_another_detection(run):
    run("detect", "frames", "--save", "room.scene")
    scene = Scene.load("room.scene")
    ids = {item.label: item.id for item in scene.objects}
    scene.rename(ids["desk"], "Bertha").delete(ids["chair"]).add("mug", (0, 0, 2), (0.1, 0.1, 0.1)).save("room.scene")

    assert "Keeping the corrections" in run("detect", "frames", "--save", "room.scene").err
    objects = Scene.load("room.scene").objects
    assert furniture({item.id: item.label for item in objects}) == ["Bertha", "mug"]
    assert objects.with_id(ids["desk"]).label == "Bertha"


def test_an_overview_is_written_but_not_over_a_users_picture(run):
    assert "See them in room.overview.png" in run("detect", "frames", "--out", "room.json").err
    with PIL.Image.open("room.overview.png") as picture:
        assert len(picture.getcolors(1 << 24)) > 10

    Path("room.overview.png").write_text("mine")
    assert "No overview was written" in run("detect", "frames", "--out", "room.json").err
    assert Path("room.overview.png").read_text() == "mine"


def test_an_area_that_was_written_into_the_table_outlives_detection(run):
    run("detect", "frames", "--out", "room.json")
    area = {"bbox_id": 90, "target": "assembly", "bbox_3d": [0, 0, 0, 9, 9, 0], "kind": "area"}
    Path("room.json").write_text(json.dumps([*json.loads(Path("room.json").read_text()), area]))
    run("detect", "frames", "--out", "room.json")
    assert area in json.loads(Path("room.json").read_text())


@pytest.mark.parametrize(("label", "as_a_chair"), [("trash can", "not_found"), ("Bertha", "found")])
def test_a_corrected_label_outweighs_the_detectors_scores_and_a_pet_name_does_not(run, label, as_a_chair):
    run("detect", "frames", "--out", "room.json")
    table = Path("room.json")
    table.write_text(table.read_text().replace('"target": "chair"', f'"target": "{label}"'))

    def status(command):
        return json.loads(run("ground", "frames", command, "--objects", table, "--json").out)["status"]

    assert (status(f"go to {label}"), status("the chair")) == ("found", as_a_chair)


@pytest.mark.parametrize("source", ["frames", "room.ply"])
def test_ground_needs_no_table(run, source):
    # A bare cloud has no photographs, so its chair needs a chair's shape.
    cloud = furnished.scan([furnished.chair(0, 0), furnished.table(-1, 1.2)])
    trimesh.PointCloud(cloud.xyz, cloud.rgb).export("room.ply")

    found = best(run("ground", source, "the chair", "--json", "--out", "out"))
    assert (found["label"], found["center"]) == ("chair", pytest.approx(CHAIR.center, abs=0.15))


def test_detection_waits_for_a_sound_command_and_runs_once(run, monkeypatch):
    opened = []
    monkeypatch.setattr(
        "ground3d.detection.models.open_detector", lambda settings: opened.append(settings) or detect_by_color
    )
    run("ground", "frames", "?", code=2)
    scene, grounder = Scene.load("frames", detector="mine"), Grounder()
    assert not opened

    assert [grounder.ground(scene, f"the {name}").candidates[0].label for name in ("desk", "chair")] == [
        "desk",
        "chair",
    ]
    assert [settings.detector for settings in opened] == ["mine"]


def test_a_missing_extra_is_named(cli, monkeypatch):  # noqa: F811
    export(Path("frames"), tour([CHAIR]))
    monkeypatch.setitem(sys.modules, "transformers", None)

    assert "pip install '.[models]'" in cli("ground", "frames", "the chair", code=1).err
    monkeypatch.setitem(sys.modules, "viser", None)
    assert "pip install '.[view]'" in cli("view", code=1).err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["frames"], "--out"),
        (["nothing.ply", "--out", "t.json"], "No such file"),
        (["frames", "--out", "queries.csv"], "left as it is"),
        (["frames", "--save", "queries.csv"], "left as it is"),
        (["frames", "--out", "t.json", "--set", "units=mm"], "for cloud files"),
    ],
)
def test_bad_input_is_refused_before_a_model_is_loaded(run, monkeypatch, arguments, cause):
    monkeypatch.setattr("ground3d.detection.models.open_detector", lambda _: pytest.fail("loaded"))

    assert cause in run("detect", *arguments, code=2).err


def test_a_kinects_bag_names_its_missing_transform(run, data):
    printed = run("detect", data / "formats/kinect_ros1.bag", "--out", "t.json", code=2)

    assert "No transform from 'camera_rgb_optical_frame' to 'map'" in printed.err
