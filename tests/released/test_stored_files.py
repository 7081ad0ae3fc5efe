"""Tests that every file which release 9d32840 stored is still read, with the same content. Never regenerate them."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import yaml
from support.benchmark import cli as run_cli  # noqa: F401
from support.benchmark import results, summary

from ground3d import Grounder, Scene
from ground3d.errors import InputError
from ground3d.evaluation.queries import read_queries
from ground3d.evaluation.report import write_csv
from ground3d.evaluation.run_folder import read_results
from ground3d.evaluation.summary import summarise
from ground3d.scoring.weights import load_weights_file

RELEASE = Path(__file__).parent / "9d32840"
FILES = sorted(path.relative_to(RELEASE).as_posix() for path in RELEASE.rglob("*") if path.is_file())
POINTS, XYZ_SUM, RGB_SUM, OBJECTS, PHOTOGRAPH_SUM = json.loads((RELEASE / "surface.json").read_text())["stored"]
TARGETS = {"the lamp between the sofa and the bookshelf": 18, "the cup on the desk": 33, "the red chair": 40}
EVAL = ["eval", "--queries", "queries.csv", "--objects", "tables", "--truth", "tables"]
EVAL += ["--set", "vlm_weight=0.4"]  # as in the stored run
TEST_OF_FILE = {}


def opens(*names):
    """Register the decorated test as the one that checks these files."""

    def register(test):
        TEST_OF_FILE.update(dict.fromkeys(names, test))
        return test

    return register


@pytest.fixture
def cli(run_cli, monkeypatch):  # noqa: F811
    """Return the command line, in a copy of the release's folder."""
    monkeypatch.chdir(shutil.copytree(RELEASE, "release"))
    return run_cli


def assert_has_the_objects(scene):
    rows = json.loads((RELEASE / "tables/room.json").read_text())
    assert len(scene.objects) == OBJECTS
    for item, row in zip(scene.objects, rows, strict=True):
        assert (item.id, item.label, list(item.color)) == (row["bbox_id"], row["target"], row["color"])
        assert [*item.center, *item.size, item.yaw] == pytest.approx([*row["bbox_3d"], row.get("yaw", 0)])


def assert_has_the_cloud(scene):
    assert (len(scene.cloud), scene.cloud.rgb.sum()) == (POINTS, RGB_SUM)
    assert scene.cloud.xyz.sum(dtype=np.float64) == pytest.approx(XYZ_SUM, abs=0.05)


def answers(folder):
    return [(row["command"], row["status"], row["chosen"], row["anchors"], row["score"]) for row in results(folder)]


@opens("room.scene")
def test_the_saved_scene_has_its_cloud_objects_and_photograph(cli):
    scene = Scene.load("room.scene")
    assert_has_the_cloud(scene)
    assert_has_the_objects(scene)
    assert {key: image.sum() for key, image in scene.photographs.items()} == {18: PHOTOGRAPH_SUM}
    assert json.loads(cli("ground", "room.scene", "the red chair", "--json").out)["candidates"][0]["id"] == 40


@opens("bag/bag.mcap", "bag/metadata.yaml")
def test_the_bag_has_its_cloud_objects_commands_and_true_boxes(cli):
    scene = Scene.load("bag")
    assert_has_the_cloud(scene)
    assert_has_the_objects(scene)
    index = yaml.safe_load(Path("bag/metadata.yaml").read_text())["rosbag2_bagfile_information"]
    counts = {topic["topic_metadata"]["name"]: topic["message_count"] for topic in index["topics_with_message_count"]}
    cli("eval", "--queries", "bag", "--out", "new")
    assert {row["command"]: row["score"]["truth"]["id"] for row in results("new")} == TARGETS
    assert (summary("new")["queries"], summary("new")["scored"]) == (counts["/command"], counts["/truth"])
    assert summary("new")["acc_by_id"] == 100


@opens("tables/room.json")
def test_the_table_has_its_objects(cli):
    assert_has_the_objects(Scene.load(objects="tables/room.json"))


@opens("weights.yaml")
def test_every_entry_of_the_weights_is_read_and_they_find_the_targets(cli):
    weights = load_weights_file("weights.yaml")
    stored = yaml.safe_load(Path("weights.yaml").read_text())
    entries = {(section, name): row for section, rows in stored["weights"].items() for name, row in rows.items()}
    assert {key: weights.coefficients[key].tolist() for key in entries} == entries
    weights.save(Path("saved.yaml"))
    saved = yaml.safe_load(Path("saved.yaml").read_text())
    for part in ("fitted_on", "sizes", "called", "confused"):
        assert saved[part] == stored[part]
    scene, grounder = Scene.load("room.scene"), Grounder(weights="weights.yaml")
    assert {command: grounder.ground(scene, command).candidates[0].id for command in TARGETS} == TARGETS


@opens("queries.csv")
def test_the_queries_have_their_targets(cli):
    queries = read_queries(Path("queries.csv"))
    assert [(query.room, query.text, query.target_id) for query in queries] == [("room", *q) for q in TARGETS.items()]


@opens("run/run.json", "run/results.jsonl")
def test_the_run_is_compared_with_a_new_one(cli):
    cli(*EVAL, "--out", "new")
    comparison = json.loads(cli("compare", "run", "new", "--json").out)
    assert [comparison[key] for key in ("queries", "only_in_a", "only_in_b", "gained", "lost")] == [3, 0, 0, [], []]
    assert comparison["a"]["acc_by_id"] == comparison["b"]["acc_by_id"] == 100
    assert [change for change in comparison["changes"] if "'s version was" not in change] == ["ground3d's code differs"]
    assert answers("new") == answers("run")


def test_a_new_run_stores_every_key_that_the_released_one_has(cli):
    cli(*EVAL, "--out", "new")
    old, new = (json.loads(Path(folder, "run.json").read_text()) for folder in ("run", "new"))
    assert old.keys() <= new.keys()
    assert old["settings"].items() <= new["settings"].items()
    old, new = results("run")[0], results("new")[0]
    assert old.keys() <= new.keys()
    assert old["cost"].keys() <= new["cost"].keys()
    assert old["cost"]["timings"].keys() <= new["cost"]["timings"].keys()


def test_the_run_is_not_resumed_by_other_code_and_nothing_is_lost(cli):
    refusal = cli(*EVAL, "--out", "run", code=2).err
    assert "run holds a run under other settings or inputs" in refusal
    assert "Give another --out" in refusal
    assert {path.name: path.read_bytes() for path in Path("run").iterdir()} == {
        path.name: path.read_bytes() for path in (RELEASE / "run").iterdir()
    }


@opens("run/summary.json")
def test_the_results_give_the_stored_summary(cli):
    stored = summary("run")
    figures = summarise(read_results(Path("run")), stored["peak_memory_mb"])
    assert {key: figures[key] for key in stored} == stored


@opens("run/results.csv")
def test_the_results_give_the_stored_csv(cli):
    write_csv(Path("new.csv"), read_results(Path("run")))
    assert Path("new.csv").read_bytes().splitlines() == Path("run/results.csv").read_bytes().splitlines()


def test_every_file_has_a_test():
    assert sorted([*TEST_OF_FILE, "surface.json"]) == FILES  # test_surface.py checks that one


@pytest.mark.parametrize("name", TEST_OF_FILE)
def test_a_files_test_fails_without_the_file(cli, name):
    Path(name).unlink()
    with pytest.raises((InputError, FileNotFoundError, AssertionError)):
        TEST_OF_FILE[name](cli)
