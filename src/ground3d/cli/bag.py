"""Implements `ground3d bag export`, which writes a room and its commands as a rosbag2."""

from __future__ import annotations

from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ground3d.cli import options
from ground3d.errors import InputError, printable

if TYPE_CHECKING:
    from ground3d.geometry.objects import ObjectTable, SceneObject

bag = typer.Typer(help="Work with rosbags. Needs no ROS.", no_args_is_help=True, rich_markup_mode=None)


class Storage(str, Enum):
    mcap = "mcap"
    sqlite3 = "sqlite3"


@bag.command()
def export(
    cloud: Annotated[Path, typer.Argument(metavar="CLOUD", help="The room, as 'ground' takes it.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The bag: a new folder.")],
    objects: Annotated[Path | None, typer.Option(metavar="TABLE", help="The objects to choose from.")] = None,
    queries: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A benchmark's queries, for this room's.")
    ] = None,
    truth: Annotated[Path | None, typer.Option(metavar="TABLE", help="The objects that the queries' ids name.")] = None,
    room: Annotated[str | None, typer.Option(metavar="NAME", help="The room in FILE. Default: CLOUD's name.")] = None,
    command: Annotated[list[str] | None, typer.Option(metavar="TEXT", help="A command. May be repeated.")] = None,
    storage: Annotated[Storage, typer.Option(help="The kind of file in the bag.")] = Storage.mcap,
    assignments: options.SetOption = None,
) -> None:
    """Write a room, its objects, its commands and their true boxes as a rosbag2."""
    from ground3d.io.bag_export import write_bag
    from ground3d.scene.scene import Scene

    if truth and not queries:
        raise InputError("--truth gives the boxes of the queries in --queries. Give that too.")
    _, settings = options.chosen_settings(None, assignments)
    scene = Scene.load(cloud, objects, **settings)
    true_objects = Scene.load(objects=truth, **settings).objects if truth else None
    commands = _labelled_commands(queries, room or cloud.resolve().stem, true_objects) if queries else []
    commands += [(text, None) for text in command or []]
    write_bag(out, scene.cloud, scene.objects, commands, storage.value)

    counts = len(scene.cloud), len(scene.objects), len(commands), sum(box is not None for _, box in commands)
    typer.echo(printable("Wrote {:,} points, {} objects, {} commands and {} true boxes to {}".format(*counts, out)))
    limits = {name: settings[name] for name in ("max_points", "max_objects") if name in settings}
    if lost := _changed_fields(scene.objects, Scene.load(out, **limits).objects):
        typer.echo(f"Detections don't carry the table's {' or '.join(lost)}, so some answers may differ.", err=True)


def _labelled_commands(path: Path, room: str, truth: ObjectTable | None) -> list[tuple[str, SceneObject | None]]:
    """Return a room's commands in a query file, each with its true object if there is a table of those."""
    from ground3d.evaluation.queries import read_queries

    commands = []
    for query in read_queries(path, {room}):
        box = None if truth is None else truth.with_id(query.target_id)
        if truth is not None and box is None:
            raise InputError(f"The true objects have no id {query.target_id}, which a query in {room} names.")
        commands.append((query.text, box))
    return commands


def _changed_fields(written: ObjectTable, read: ObjectTable) -> list[str]:
    """Return which of "id" and "label" did not survive the round trip through a bag."""
    pairs = list(zip(written, read, strict=True))
    return [name for name in ("id", "label") if any(getattr(a, name) != getattr(b, name) for a, b in pairs)]
