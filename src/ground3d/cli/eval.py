"""Implements `ground3d eval`, which scores the grounder on a benchmark or a recording."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Annotated, Any

import typer

from ground3d.cli import options
from ground3d.cli.output import writing
from ground3d.errors import printable
from ground3d.settings import BagSettings


def _option(metavar: str, text: str, **more: Any) -> Any:
    return typer.Option(metavar=metavar, help=text, **more)


def evaluate(
    queries: Annotated[Path, _option("FILE", "Nr3D, Sr3D or ScanRefer queries, SeeGround's query folder, or a bag.")],
    out: Annotated[Path, _option("DIR", "The run's folder. The same command resumes a run that was stopped.")],
    objects: Annotated[Path | None, _option("DIR", "The tables to choose from, as ROOM.json, or ScanNet.")] = None,
    truth: Annotated[Path | None, _option("DIR", "The true tables, as ROOM.json, or ScanNet.")] = None,
    scans: Annotated[Path | None, _option("DIR", "The clouds, as ROOM.ply or ROOM.pcd, or ScanNet.")] = None,
    rooms: Annotated[Path | None, _option("FILE", "Score these rooms alone, one a line: scannetv2_val.txt.")] = None,
    mode: options.ModeOption = None,
    vlm: options.VlmOption = None,
    depth: options.DepthOption = None,
    labels: options.LabelsOption = None,
    assignments: options.SetOption = None,
    config: options.ConfigOption = None,
    limit: Annotated[int | None, _option("N", "Score the first N queries.")] = None,
    parses: Annotated[
        str, _option("cached|fresh|stored", "Reuse the VLM's earlier parses, ask again, or take the query file's.")
    ] = "cached",
    turn: Annotated[float, _option("DEGREES", "Turn each room and its truth about z.")] = 0.0,
    without_target: Annotated[
        bool, typer.Option("--without-target", help="Remove the target and its namesakes, so that 'found' is wrong.")
    ] = False,
    workers: Annotated[
        int | None, _option("N", "Queries under way at once. The default is 8 with a server, else 1.", min=1, max=256)
    ] = None,
    ray: Annotated[str | None, _option("ADDRESS", "Spread the rooms over the machines of a Ray cluster.")] = None,
) -> None:
    """Score the grounder on a benchmark or a bag, and write a report."""
    from ground3d.evaluation.run import REPORT_FILE, RunOptions, Sources, make_plan, run
    from ground3d.evaluation.tables import summary_tables

    settings, scene_settings = options.chosen_settings(
        config, assignments, mode=mode, vlm=vlm, depth=depth, labels=labels
    )
    chosen = RunOptions.of(limit=limit, parses=parses, turn=turn, without_target=without_target)
    plan = make_plan(Sources(queries, objects, truth, scans, rooms), settings, BagSettings.of(**scene_settings), chosen)
    with redirect_stdout(sys.stderr), writing(out), _progress_bar(len(plan)) as progress:
        summary = run(plan, out, progress, workers, ray)
    typer.echo("\n\n".join(map(str, summary_tables(summary))))
    typer.echo(printable(f"The report is {out / REPORT_FILE}"), err=True)


@contextmanager
def _progress_bar(total: int) -> Iterator[Callable[[int], None]]:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    with Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=console) as bar:
        task = bar.add_task("Grounding", total=total)
        yield lambda done: bar.update(task, completed=done)
