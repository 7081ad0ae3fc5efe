"""Implements `ground3d fit`, which fits the geometric scorer's weights to labelled commands."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from ground3d.errors import InputError


def fit(
    queries: Annotated[
        list[Path], typer.Option(metavar="FILE", help="Commands with their objects, as for 'eval'. May be repeated.")
    ],
    truth: Annotated[Path, typer.Option(metavar="DIR", help="The true object tables, as ROOM.json.")],
    out: Annotated[Path, typer.Option(metavar="YAML", help="The weights file to write.")],
    objects: Annotated[
        list[Path] | None,
        typer.Option(metavar="DIR", help="A detector's tables of the same rooms, for noisy labels. May be repeated."),
    ] = None,
    start: Annotated[
        str, typer.Option(metavar="fitted|judged|YAML", help="The weights to start from, and to stay near.")
    ] = "fitted",
) -> None:
    """Fit the geometric scorer to your own labelled commands."""
    from ground3d.evaluation.rooms import labelled_rooms
    from ground3d.scoring.fitting.fit import fit_weights
    from ground3d.scoring.weights import load_weights_file

    if out.is_dir() or not out.parent.is_dir():
        raise InputError(f"{out}: --out must name a file in a folder that exists.")
    earlier, rooms = load_weights_file(start), labelled_rooms(queries, truth, objects or [])
    fitted = fit_weights(rooms, earlier, lambda step: typer.echo(step, err=True))
    source = f"{sum(len(room.commands) for room in rooms)} commands in {len(rooms)} rooms"
    names = ", ".join(path.name for path in queries)
    replace(fitted, fitted_on="; then ".join(filter(None, (earlier.fitted_on, f"{source} ({names})")))).save(out)
    typer.echo(f"Fitted on {source}. Use the weights with --set weights={out}")
