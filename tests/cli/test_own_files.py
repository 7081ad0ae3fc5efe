"""No command replaces or removes a file that ground3d did not write, and each can be run again over its own."""

import json
from pathlib import Path

import PIL.Image
import pytest
from support.benchmark import cli  # noqa: F401

from ground3d.demo.room import export_room, load_room

GROUND = ("ground", "demo/room.ply", "the sofa", "--objects", "demo/room.json", "--out", "out")
EVAL = ("eval", "--queries", "said.csv", "--objects", "demo", "--truth", "demo", "--out", "out")
FIT = ("fit", "--queries", "said.csv", "--truth", "demo", "--out", "out/notes.yaml")
DETECT = ("detect", "demo/room.ply", "--objects", "demo/room.json", "--out", "out/table.json")
TABLE = json.dumps([{"bbox_id": 1, "target": "chair", "bbox_3d": [0, 0, 0, 1, 1, 1], "owner": "lab"}], indent=2)


@pytest.fixture
def run(cli):  # noqa: F811
    for name in ("demo", "out"):
        Path(name).mkdir()
    export_room(Path("demo"))
    Path("said.csv").write_text("scan_id,target_id,utterance\n" + "room,33,the cup on the desk\n" * 3)
    return cli


@pytest.mark.parametrize(
    ("command", "name"),
    [
        *((GROUND, name) for name in ("answer.json", "answer.png", "view.png")),
        *((("demo", "--out", "out"), name) for name in ("room.ply", "room.json", "answer-2.png")),
        *((EVAL, name) for name in ("summary.json", "results.csv", "report.html", "run.json")),
        (FIT, "notes.yaml"),
        (DETECT, "table.json"),
    ],
)
def test_a_users_file_is_left_as_it_is(run, command, name):
    Path("out", name).write_text(TABLE)
    assert f"{name}: ground3d did not write this" in run(*command, code=2).err
    assert [(path.name, path.read_text()) for path in Path("out").iterdir()] == [(name, TABLE)]


@pytest.mark.parametrize("command", [GROUND, ("demo", "--out", "out"), EVAL, FIT, DETECT])
def test_a_command_runs_again_over_its_own_files_and_leaves_others(run, command):
    run(*command)
    PIL.Image.new("L", (1, 1)).save("out/depth.png")
    Path("out/prompt.txt").write_text("mine")
    names = sorted(Path("out").iterdir())
    run(*command)
    assert sorted(Path("out").iterdir()) == names


def test_a_users_picture_is_kept_beside_an_answer_that_they_saved(run):
    Path("out/answer.json").write_text(run(*GROUND[:-2], "--json").out)
    PIL.Image.new("L", (1, 1)).save("out/view.png")
    assert "ground3d did not write this" in run(*GROUND, code=2).err
    with PIL.Image.open("out/view.png") as picture:
        assert picture.width == 1


FORKLIFT = {"bbox_id": 1, "target": "forklift", "bbox_3d": [1, 1, 1, 1, 1, 1], "scores": {"forklift": 0.9}}
DETECT_AGAIN = ("detect", "room.scene", "--out", "out/mine.json")


@pytest.mark.parametrize("layout", ["[{}]", "[\n{}\n]\n"])
def test_a_table_with_scores_and_a_key_of_its_own_is_left_as_it_is(run, layout):
    load_room().save("room.scene")
    text = layout.format(json.dumps(FORKLIFT | {"notes": "mine"}))
    Path("out/mine.json").write_text(text)
    assert "ground3d did not write this" in run(*DETECT_AGAIN, code=2).err
    assert Path("out/mine.json").read_text() == text


def test_a_table_with_scores_that_may_be_hand_written_is_kept_as_a_copy(run):
    load_room().save("room.scene")
    Path("out/mine-earlier.json").write_text("taken")
    Path("out/mine.json").write_text(json.dumps([FORKLIFT]))
    assert "mine-earlier-2.json" in run(*DETECT_AGAIN).err
    run(*DETECT_AGAIN)
    copies = {path.name: path.read_text() for path in Path("out").glob("mine-*")}
    assert copies == {"mine-earlier.json": "taken", "mine-earlier-2.json": json.dumps([FORKLIFT])}
