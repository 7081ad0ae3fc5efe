"""Tests F1, and `eval` on queries in Multi3DRefer's format."""

import json

import pytest
from support.office import thing
from typer.testing import CliRunner

from ground3d.cli.app import app
from ground3d.demo.room import TABLE_FILE
from ground3d.evaluation.sets import score_set

A, B, C = (thing(n, "chair", 2.0 * n) for n in range(3))


@pytest.mark.parametrize(
    ("found", "truth", "f1"),
    [
        ([], [], 1),
        ([A], [], 0),
        ([], [A], 0),
        ([A, B], [B, A], 1),
        ([A, B], [B, C], 0.5),
        ([A, A], [A], 2 / 3),
        (None, [], 0),
    ],
)
def test_f1_matches_each_box_once(found, truth, f1):
    assert score_set(found, truth).f1_at_25 == pytest.approx(f1)


def test_eval_reports_f1(tmp_path):
    (tables := tmp_path / "tables").mkdir()
    (tables / "room.json").write_bytes(TABLE_FILE.read_bytes())
    wanted = {"the cups": [20, 33], "the piano": [], "the sofa": [11, 30]}
    queries = [{"scene_id": "room", "description": text, "object_ids": ids} for text, ids in wanted.items()]
    (path := tmp_path / "queries.json").write_text(json.dumps(queries))

    arguments = ["eval", "--queries", path, "--objects", tables, "--truth", tables, "--out", tmp_path / "run"]
    result = CliRunner().invoke(app, list(map(str, arguments)))

    assert "F1@0.25" in result.output, result.exception
    sets = json.loads((tmp_path / "run/summary.json").read_bytes())["sets"]
    assert sets["all"] == {"queries": 3, "f1_at_25": 88.89, "f1_at_50": 88.89}
    assert sets["no target"]["f1_at_25"] == 100
    assert '"11","11 30",0.6667' in (tmp_path / "run/results.csv").read_text()
