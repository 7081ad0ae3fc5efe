import json
import re
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import trimesh
from support.office import office

from ground3d import Scene
from ground3d.cli.app import main
from ground3d.evaluation.bag import bag_episode
from ground3d.io.tables import write_table
from ground3d.settings import BagSettings, SceneSettings
from ground3d.world.objects import ObjectTable

ROOM = office()
EXPORT = ["bag", "export", "office.ply", "--objects", "office.json", "--out", "bags/office"]
LABELLED = ["--queries", "queries.csv", "--truth", "office.json"]
QUERIES = "scan_id,target_id,utterance\noffice,4,the sofa\nhall,1,the door\noffice,1,le bureau: the désk\n"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    trimesh.PointCloud(ROOM.cloud.xyz, ROOM.cloud.rgb).export("office.ply")
    write_table("office.json", ROOM.objects)
    Path("queries.csv").write_text(QUERIES, encoding="utf-8")

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["ground3d", *arguments])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return run


@pytest.mark.parametrize(("storage", "file"), [("mcap", "office.mcap"), ("sqlite3", "office.db3")])
def test_an_exported_bag_holds_the_room_its_commands_and_their_boxes(run, storage, file):
    code, out, err = run(*EXPORT, *LABELLED, "--command", "a chair", "--storage", storage)
    trials = list(bag_episode(Path("bags/office", file), BagSettings()).trials())

    assert (code, out, err) == (0, "Wrote 40,000 points, 5 objects, 3 commands and 2 true boxes to bags/office\n", "")
    assert [path.name for path in Path("bags").iterdir()] == ["office"]
    assert [(each.command, [box.id for box in each.targets]) for each in trials] == [
        ("the sofa", [4]),
        ("le bureau: the désk", [1]),
        ("a chair", []),
    ]
    assert np.array_equal(trials[0].scene.cloud.xyz, ROOM.cloud.xyz)
    assert np.array_equal(trials[0].scene.cloud.rgb, ROOM.cloud.rgb)
    assert [replace(item, source_id=None) for item in trials[0].scene.objects] == list(ROOM.objects)


def test_colour_yaw_and_a_detectors_scores_survive(run):
    seen = replace(ROOM.objects[2], size=(0.4, 0.9, 0.0), yaw=-2.5, scores=(("chair", 0.6), ("stool", 0.3)))
    write_table("office.json", ObjectTable([replace(seen, color=(0, 17, 255))]))
    run(*EXPORT)

    (back,) = Scene.load("bags/office").objects
    assert (back.id, back.scores, back.center, back.color) == (seen.id, seen.scores, seen.center, (0, 17, 255))
    assert (back.yaw, *back.size) == pytest.approx((seen.yaw, *seen.size))


def test_what_a_detection_cannot_carry_is_said(run):
    write_table("office.json", ObjectTable([replace(ROOM.objects[2], id=-4, scores=(("stool", 0.9), ("chair", 0.1)))]))

    assert "don't carry the table's id," in run(*EXPORT)[2]


def test_a_cameras_bag_is_exported_upright_in_the_map_frame(run, data):
    level = ["--set", "map_frame=camera_rgb_optical_frame", "--set", "up_axis=-y"]

    assert run("bag", "export", str(data / "formats/kinect_ros1.bag"), "--out", "upright", *level)[0] == 0
    assert Scene.load("upright").cloud.xyz[:, 1].min() > 0


def test_ground_takes_a_bag_with_its_objects(run):
    run(*EXPORT)
    code, out, _ = run("ground", "bags/office", "the sofa", "--json", "--set", "points_topic=points")

    assert (code, json.loads(out)["candidates"][0]["id"]) == (0, 4)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--truth", "office.json"], "--queries"),
        ([*LABELLED, "--room", "attic"], "no queries"),
        (["--queries", "queries.csv", "--truth", "empty.json"], "no id 4"),
        (["--out", "office.json"], "exists already"),
        (["--out", "bags/run#1", "--storage", "sqlite3"], "can't hold '#'"),
        (["--out", "office.json/bag"], "Can't write"),
    ],
)
def test_a_refused_export_leaves_no_bag(run, arguments, message):
    Path("empty.json").write_text("[]")
    code, _, err = run(*EXPORT, *arguments)

    assert (code, err.count("\n")) == (2, 1)
    assert message in err
    assert not Path("bags").exists()


def test_the_manual_lists_every_bag_setting():
    section = (Path(__file__).parents[2] / "docs" / "cli.md").read_text().split("## bag")[1].split("\n## ")[0]

    listed = re.findall(r"^\| `(\w+)` \|", section, re.M)
    assert sorted(listed) == sorted(BagSettings.model_fields.keys() - SceneSettings.model_fields.keys())


def test_eval_scores_a_bag_as_it_scores_the_files(run):
    run(*EXPORT, *LABELLED)
    Path("rooms.txt").write_text("office")
    files = ["--queries", "queries.csv", "--objects", ".", "--truth", ".", "--scans", ".", "--rooms", "rooms.txt"]

    assert run("eval", *files, "--out", "files")[0] == run("eval", "--queries", "bags/office", "--out", "bag")[0] == 0
    summaries = [json.loads(Path(name, "summary.json").read_text()) for name in ("files", "bag")]
    from_files, from_bag = ([each[key] for key in ("queries", "acc_at_25", "acc_at_50")] for each in summaries)
    assert from_bag == from_files
    assert from_bag[0] == 2
    assert from_bag[1] >= 50


def test_eval_lists_and_draws_the_answers_of_a_bag_without_true_boxes(run):
    run(*EXPORT, "--command", "the <b>sofa</b>")

    assert run("eval", "--queries", "bags/office", "--out", "run")[0] == 0
    assert "the <b>sofa</b>" in Path("run/results.csv").read_text(encoding="utf-8-sig")
    assert "data:image/" in Path("run/report.html").read_text(encoding="utf-8")
    assert run("eval", "--queries", "bags/office", "--scans", ".", "--out", "other")[0] == 2
