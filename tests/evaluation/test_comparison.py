import json
from types import SimpleNamespace

import pytest
from support.benchmark import FILES, QUERIES, choosing, with_vlm, write_benchmark
from support.scripted_server import ScriptedServer

from ground3d.evaluation.accuracy import AccuracyTally


def test_runs_are_paired_by_query_whatever_their_order(cli):
    cli("eval", *FILES, "--out", "a")
    write_benchmark(["study", "hall"], [*QUERIES[::-1], ("a desk", 1)])
    with ScriptedServer(choosing(4)) as server:
        cli("eval", *FILES, *with_vlm(server), "--out", "b")
    comparison = json.loads(cli("compare", "a", "b", "--json").out)
    text = cli("compare", "b", "a").out

    assert [comparison[name] for name in ("queries", "only_in_a", "only_in_b", "gained")] == [6, 0, 2, []]
    assert comparison["difference"]["acc_at_25"] == -33.33
    assert comparison["difference"]["intervals"]["acc_at_25"] == [-33.33, -33.33]
    assert comparison["lost"][0] == {"room": "hall", "number": 1, "command": "the desk", "a": "desk 1", "b": "sofa 4"}
    assert all(part in text for part in ("+33.3", '"the desk": sofa 4 -> desk 1', "mode was 'seeground'", "2 queries"))


def test_runs_that_cannot_be_paired_are_refused(cli):
    cli("eval", *FILES, "--out", "a")
    write_benchmark(queries=[("a desk", 1)])
    cli("eval", *FILES, "--out", "b")

    assert "no scored query in common" in cli("compare", "a", "b", code=2).err
    assert "no run.json" in cli("compare", "a", "truth", code=2).err


def test_intervals_come_from_rooms_and_do_not_shrink_with_copies_of_a_query():
    def interval(copies):
        tally = AccuracyTally()
        for room in list(range(100)) * copies:
            tally.add(SimpleNamespace(room=str(room), subsets=()), {"acc_at_25": room % 2}, True)
        return tally.figures()["intervals"]["acc_at_25"]

    assert interval(1) == interval(20) == pytest.approx([50 - 9.8, 50 + 9.8], abs=1)
