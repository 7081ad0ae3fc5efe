"""Compares two runs query by query, and lists the answers that flipped."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ground3d.errors import InputError
from ground3d.evaluation.accuracy import AccuracyTally
from ground3d.evaluation.result import Result
from ground3d.evaluation.run_folder import read_record, read_results

_Key = tuple[str, str, int, int]


def compare_runs(a: Path, b: Path) -> dict[str, Any]:
    """Return the paired comparison over the scored queries that both runs have. Differences are B less A, in points."""
    changes = read_record(b).changes_since(read_record(a))
    in_a, in_b = dict(_results_by_query(a)), dict(_results_by_query(b))
    if len({key[0] for key in in_a}) == len({key[0] for key in in_b}) == 1:  # a bag need not bear its room's name
        in_a, in_b = ({("", *key[1:]): result for key, result in run.items()} for run in (in_a, in_b))
    if not (shared := [key for key in in_a if key in in_b]):
        raise InputError(f"{a} and {b} have no scored query in common, so there is nothing to pair.")
    tallies = {"a": AccuracyTally(), "b": AccuracyTally(), "difference": AccuracyTally()}
    flipped: dict[str, list[dict[str, Any]]] = {"gained": [], "lost": []}
    for before, after in ((in_a[key], in_b[key]) for key in shared):
        gains = {name: after.hits[name] - hit for name, hit in before.hits.items()}
        tallies["a"].add(before, before.hits, _has_true_ids(before))
        tallies["b"].add(before, after.hits, _has_true_ids(after))
        tallies["difference"].add(before, gains, _has_true_ids(before) and _has_true_ids(after))
        if gain := gains["acc_at_25"]:
            flipped["gained" if gain > 0 else "lost"].append(_flip(before, after))
    return {
        "version": 1,
        "queries": len(shared),
        "only_in_a": len(in_a) - len(shared),
        "only_in_b": len(in_b) - len(shared),
        "changes": changes,
        **{name: tally.figures() for name, tally in tallies.items()},
        **flipped,
    }


def _results_by_query(folder: Path) -> Iterator[tuple[_Key, Result]]:
    """Key each scored result by its query, not its number, so that a reordered or partial file still pairs."""
    seen: Counter[tuple[str, str, int]] = Counter()
    for result in sorted(read_results(folder), key=lambda result: (result.room, result.number)):
        if result.score:
            query = result.room, result.command, result.score.truth.id
            seen[query] += 1
            yield (*query, seen[query]), result


def _has_true_ids(result: Result) -> bool:
    return result.score is not None and result.score.true_ids


def _flip(before: Result, after: Result) -> dict[str, Any]:
    a, b = (f"{result.chosen.label} {result.chosen.id}" if result.chosen else "nothing" for result in (before, after))
    return {"room": before.room, "number": before.number, "command": before.command, "a": a, "b": b}
