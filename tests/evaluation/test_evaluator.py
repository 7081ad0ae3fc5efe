"""Tests `ground3d eval` in the paper's modes, with a scripted VLM."""

import json
import os
from pathlib import Path
from threading import Barrier

import pytest
from support.benchmark import FILES, choosing, is_parse, results, summary, with_vlm, write_benchmark
from support.scripted_server import ScriptedServer, error, prompt_of

EVAL = ["eval", *FILES, "--out", "run"]


@pytest.mark.parametrize("mode", ["seeground", "rdt"])
def test_calls_and_tokens_are_counted(cli, mode):
    with ScriptedServer(choosing(4)) as server:
        cli(*EVAL, *with_vlm(server, mode), "--parses", "fresh")

    assert summary()["vlm"] == {"calls": 12, "prompt_tokens": 1200, "reply_tokens": 60, "parses_reused": 0}
    assert (summary()["acc_at_25"], summary()["decided_by"]["vlm"]) == (33.33, 6)
    assert bool(results()[0]["depth_text"]) == (mode == "rdt")
    assert json.loads(Path("run/run.json").read_text())["model"] == "scripted"


@pytest.mark.parametrize(("step", "calls"), [("No idea.", 6), (choosing(99), 12)])
def test_an_unusable_reply_is_wrong_though_geometry_would_be_right(cli, step, calls):
    with ScriptedServer(step) as server:
        cli(*EVAL, *with_vlm(server), "--parses", "fresh")

    assert [summary()[name] for name in ("acc_at_25", "failed", "fell_back")] == [0, 6, 0]
    assert summary()["vlm"]["calls"] == calls


@pytest.mark.parametrize("workers", [1, 2])
def test_a_dead_server_stops_the_run_and_costs_no_query(cli, workers):
    with ScriptedServer(*[choosing(4)] * 5, error(503, "gone")) as server:
        command = [*EVAL, *with_vlm(server), "--workers", workers]
        assert "503" in cli(*command, code=1).err
        assert 0 < len(results()) < 6
        assert not Path("run/summary.json").exists()
        server.steps = [choosing(4)]
        cli(*command)

    assert (summary()["queries"], summary()["failed"], len(results())) == (6, 0, 6)


def test_requests_overlap_across_rooms(cli):
    together = Barrier(6, timeout=30)

    def step(request):
        together.wait()
        return choosing(4)(request)

    with ScriptedServer(step) as server:
        cli(*EVAL, *with_vlm(server))

    assert len(server.requests) == 12
    assert not together.broken


def test_parses_are_reused_by_the_same_model_and_sampling_only(cli):
    write_benchmark(["hall"])
    changes = [[], ["--mode", "rdt"], ["--set", "seed=1"], ["--set", "vlm_model=other"], ["--parses", "fresh"]]
    with ScriptedServer(choosing(4)) as server:
        for number, change in enumerate(changes):
            cli("eval", *FILES, *with_vlm(server), *change, "--out", number)

    assert [summary(str(number))["vlm"]["parses_reused"] for number in range(5)] == [0, 3, 0, 0, 0]
    assert sum(map(is_parse, server.requests)) == 12


@pytest.mark.parametrize(("parses", "target"), [("stored", "stored noun"), ("fresh", "sofa")])
def test_a_stored_parse_is_used_only_when_asked_and_no_other_column_reaches_the_model(cli, parses, target):
    row = {"scan_id": "hall", "caption": "the seat", "target_id": 4, "target_name": "giveaway", "view_dep": True}
    Path("hall.json").write_text(json.dumps([row | {"parsed_query": {"Target": "stored noun", "Anchor": "desk"}}]))
    with ScriptedServer(choosing(4)) as server:
        cli("eval", "--queries", "hall.json", *FILES[2:], *with_vlm(server), "--parses", parses, "--out", "run")

    assert results()[0]["target_name"] == target
    assert len(server.requests) == (1 if parses == "stored" else 2)
    assert "giveaway" not in " ".join(map(prompt_of, server.requests))


def test_gpu_memory_is_summed_over_what_the_driver_lists(cli, monkeypatch):
    Path("nvidia-smi").write_text("#!/bin/sh\necho 20000; echo 2500\n")
    Path("nvidia-smi").chmod(0o755)
    monkeypatch.setenv("PATH", str(Path.cwd()), prepend=os.pathsep)
    with ScriptedServer(choosing(4)) as server:
        cli(*EVAL, *with_vlm(server))

    assert summary()["peak_gpu_memory_mb"] == 22500
