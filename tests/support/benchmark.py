"""Writes a small benchmark in the working directory, and runs the command line on it."""

import csv
import json
import sys
from pathlib import Path

import pytest
import trimesh
from support.office import office
from support.scripted_server import parse, prompt_of

from ground3d.cli.app import main
from ground3d.io.tables import write_table

FILES = ["--queries", "queries.csv", "--objects", "objects", "--truth", "truth"]
# The last is about a sofa and marked as the desk, so that any sound grounder gets two of the three.
QUERIES = [("the sofa", 4), ("the desk", 1), ("that sofa", 1)]


def write_benchmark(rooms=("hall", "study"), queries=QUERIES):
    scene = office()
    for folder in ("objects", "truth", "scans"):
        Path(folder).mkdir(exist_ok=True)
    for room in rooms:
        write_table(f"objects/{room}.json", scene.objects)
        write_table(f"truth/{room}.json", scene.objects)
        trimesh.PointCloud(scene.cloud.xyz[::10]).export(f"scans/{room}.ply")
    with Path("queries.csv").open("w", newline="", encoding="utf-8") as file:
        rows = [(room, target, text) for room in rooms for text, target in queries]
        csv.writer(file).writerows([("scan_id", "target_id", "utterance"), *rows])


def with_vlm(server, mode="seeground"):
    settings = ["--set", "resolution=56", "--set", "vlm_weight=0.4"]
    return ["--scans", "scans", "--mode", mode, "--vlm", server.url, "--depth", "zbuffer", *settings]


def is_parse(request):
    return "the target" in prompt_of(request) and len(request["messages"][-1]["content"]) == 1


def choosing(object_id):
    """Return a ScriptedServer step that parses every command as "sofa" and then chooses this object."""
    return lambda request: parse("sofa") if is_parse(request) else f"Predicted ID: {object_id}"


def summary(out="run"):
    return json.loads(Path(out, "summary.json").read_text())


def results(out="run"):
    return [json.loads(line) for line in Path(out, "results.jsonl").read_bytes().splitlines()]


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Return a function that runs ground3d beside a fresh benchmark, checks its exit code and returns its output."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    write_benchmark()

    def run(*arguments, code=0):
        monkeypatch.setattr(sys, "argv", ["ground3d", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit_:
            main()
        printed = capsys.readouterr()
        assert exit_.value.code == code, printed.err
        return printed

    return run
