"""Implements `ground3d compare`, which prints the paired difference between two evaluation runs."""

from json import dumps
from pathlib import Path
from typing import Annotated, Any

import typer

from ground3d.errors import printable


def compare(
    a: Annotated[Path, typer.Argument(metavar="A", help="A folder that 'ground3d eval' wrote.")],
    b: Annotated[Path, typer.Argument(metavar="B", help="Another, on the same queries.")],
    json: Annotated[bool, typer.Option("--json", help="Print the comparison as JSON.")] = False,
) -> None:
    """Show how much better run B is than run A, and the queries that flipped."""
    from ground3d.evaluation.comparison import compare_runs

    comparison = compare_runs(a, b)
    typer.echo(dumps(comparison, indent=2) if json else _as_text(comparison))


def _as_text(comparison: dict[str, Any]) -> str:
    """Format a comparison. The figures come last, where a long list of flips can't push them off the screen."""
    from ground3d.evaluation.tables import accuracy_table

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
    ]
    if comparison["only_in_a"] or comparison["only_in_b"]:
        notes.append(f"Left out: {comparison['only_in_a']} queries only in A, and {comparison['only_in_b']} only in B.")
    table = str(accuracy_table(comparison["difference"], "B less A, in points", "+.1f")).splitlines()
    return "\n\n".join("\n".join(map(printable, lines)) for lines in (flips, table, notes) if lines)
