"""Compares two runs query by query, and lists the answers that flipped."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ground3d.errors import InputError, printable
from ground3d.evaluation.accuracy import AccuracyTally
from ground3d.evaluation.result import Result
from ground3d.evaluation.run_folder import read_record, read_results
from ground3d.evaluation.tables import accuracy_table

_Key = tuple[str, str, int, int]


def compare_runs(a: Path, b: Path) -> dict[str, Any]:
    """Return the paired comparison over the scored queries that both runs have. Differences are B less A, in points."""
    records = {"a": read_record(a), "b": read_record(b)}
    in_a, in_b = dict(_results_by_query(a)), dict(_results_by_query(b))
    # If each run has one room, pair them whatever their names: a bag may be named differently from its
    # room.
    if len({key[0] for key in in_a}) == len({key[0] for key in in_b}) == 1:
        in_a, in_b = ({("", *key[1:]): result for key, result in run.items()} for run in (in_a, in_b))
    if not (shared := [key for key in in_a if key in in_b]):
        raise InputError(f"{a} and {b} have no scored query in common, so there is nothing to pair.")
    tallies = {"a": AccuracyTally(), "b": AccuracyTally(), "difference": AccuracyTally()}
    flipped: dict[str, list[dict[str, Any]]] = {"gained": [], "lost": []}
    for before, after in ((in_a[key], in_b[key]) for key in shared):
        gains = {name: after.hits[name] - hit for name, hit in before.hits.items()}
        ids_in_a, ids_in_b = (bool(result.score and result.score.true_ids) for result in (before, after))
        tallies["a"].add(before, before.hits, ids_in_a)
        tallies["b"].add(before, after.hits, ids_in_b)
        tallies["difference"].add(before, gains, ids_in_a and ids_in_b)
        if gain := gains["acc_at_25"]:
            was, now = (f"{item.label} {item.id}" if item else "nothing" for item in (before.chosen, after.chosen))
            flip = {"room": before.room, "number": before.number, "command": before.command, "a": was, "b": now}
            flipped["gained" if gain > 0 else "lost"].append(flip)
    return {
        "version": 1,
        "queries": len(shared),
        "only_in_a": len(in_a) - len(shared),
        "only_in_b": len(in_b) - len(shared),
        "changes": records["b"].changes_since(records["a"]),
        "fitting_notes": {name: record.fitting_note for name, record in records.items() if record.fitting_note},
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


def comparison_text(comparison: dict[str, Any]) -> str:
    """Format a comparison. The figures come last, where a long list of flips can't push them off the screen."""
    flips = [
        f'{direction:6} {flip["room"]} #{flip["number"]} "{flip["command"]}": {flip["a"]} -> {flip["b"]}'
        for direction in ("gained", "lost")
        for flip in comparison[direction]
    ]
    before, after = (comparison[run]["acc_at_25"] for run in "ab")
    notes = [
        f"Acc@0.25 went from {before:.1f} in A to {after:.1f} in B: "
        f"{len(comparison['gained'])} gained and {len(comparison['lost'])} lost of {comparison['queries']} queries.",
        *(f"From A to B, {change}." for change in comparison["changes"]),
        *(f"{run.upper()}: {note}" for run, note in comparison["fitting_notes"].items()),
    ]
    if comparison["only_in_a"] or comparison["only_in_b"]:
        notes.append(f"Left out: {comparison['only_in_a']} queries only in A, and {comparison['only_in_b']} only in B.")
    table = str(accuracy_table(comparison["difference"], "B less A, in points", "+.1f")).splitlines()
    return "\n\n".join("\n".join(map(printable, lines)) for lines in (flips, table, notes) if lines)
