"""Tests stopping and resuming a run."""

import subprocess
import sys
import time
from pathlib import Path

import pytest
from support.benchmark import FILES, choosing, results, summary, with_vlm, write_benchmark
from support.scripted_server import HANG, ScriptedServer

EVAL = ["eval", *FILES, "--out", "run"]
RESULTS_FILE = Path("run/results.jsonl")


def test_after_kill_9_the_same_command_answers_each_query_once(cli):
    with ScriptedServer(*[choosing(4)] * 6, HANG) as server:
        command = [*EVAL, *with_vlm(server), "--workers", "1", "--parses", "fresh"]
        with subprocess.Popen([sys.executable, "-m", "ground3d", *command]) as process:
            try:
                while len(server.requests) < 7 and process.poll() is None:
                    time.sleep(0.05)
                assert "Another run" in cli(*command, code=2).err
            finally:
                process.kill()
        before = RESULTS_FILE.read_bytes()
        server.steps = [choosing(4)]
        cli(*command)

    assert before.count(b"\n") == 3
    assert RESULTS_FILE.read_bytes().startswith(before)
    assert len({(row["room"], row["number"]) for row in results()}) == len(results()) == summary()["queries"] == 6
    assert len(server.requests) == 13


@pytest.mark.parametrize("lost", [1, 40, 2000])
def test_a_line_that_was_cut_off_is_answered_again(cli, lost):
    cli(*EVAL)
    whole = [(row["room"], row["number"], row["chosen"]) for row in results()]
    RESULTS_FILE.write_bytes(RESULTS_FILE.read_bytes()[:-lost])
    cli(*EVAL)

    assert [(row["room"], row["number"], row["chosen"]) for row in results()] == whole


@pytest.mark.parametrize(
    ("change", "more", "cause"),
    [
        (lambda: None, ["--labels", "noisy"], "labels was 'auto' and is 'noisy'"),
        (lambda: None, ["--turn", 30], "turn was 0.0 and is 30.0"),
        (lambda: None, ["--scans", "scans"], "hall.ply differs"),
        (lambda: write_benchmark(queries=[("the desk", 1)]), [], "queries.csv differs"),
        (lambda: Path("run/run.json").unlink(), [], "no run.json"),
        (lambda: RESULTS_FILE.write_bytes(b"{}\n" + RESULTS_FILE.read_bytes()), [], "Line 1 is damaged"),
    ],
)
def test_a_run_is_not_resumed_as_something_else_and_nothing_is_lost(cli, change, more, cause):
    cli(*EVAL)
    change()
    before = {path: path.read_bytes() for path in Path("run").iterdir()}

    assert cause in cli(*EVAL, *more, code=2).err
    assert {path: path.read_bytes() for path in Path("run").iterdir()} == before


def test_a_run_is_not_resumed_by_other_code(cli, monkeypatch):
    cli(*EVAL)
    monkeypatch.setattr("ground3d.evaluation.run_folder.code_digest", lambda: "0")

    assert "code differs" in cli(*EVAL, code=2).err


def test_a_run_is_not_resumed_once_its_server_has_another_model(cli):
    with ScriptedServer(choosing(4)) as server:
        cli(*EVAL, *with_vlm(server))
        RESULTS_FILE.write_bytes(RESULTS_FILE.read_bytes()[:-1])
        Path("run/run.json").write_text(Path("run/run.json").read_text().replace('"scripted"', '"earlier"'))

        assert "the VLM was 'earlier' and is 'scripted'" in cli(*EVAL, *with_vlm(server), code=2).err
