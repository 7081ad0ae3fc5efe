"""Implements `ground3d demo`, which answers a few commands in the room that ships with the library."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from ground3d.cli.options import option
from ground3d.cli.output import as_text, check_own_files, write_files, writing


def demo(
    out: Annotated[Path | None, option("DIR", "Write a picture of each answer, and the room's files, here.")] = None,
) -> None:
    """Answer a few commands in a built-in room. Needs no download."""
    from ground3d.demo.room import COMMANDS, export_room, load_room
    from ground3d.grounding.grounder import Grounder

    if out:
        with writing(out):
            pictures = [f"answer-{number}.png" for number in range(1, len(COMMANDS) + 1)]
            check_own_files(out, pictures)
            export_room(out)
            write_files(out, {}, stale=pictures)
    scene, grounder = load_room(), Grounder()
    typer.echo(f"A furnished room of {len(scene.cloud):,} points and {len(scene.objects)} objects.")
    for number, command in enumerate(COMMANDS, start=1):
        answer = grounder.ground(scene, command)
        typer.echo(f'\n"{command}"\n{as_text(answer)}')
        if out:
            from ground3d.drawing.answer import draw_answer

            write_files(out, {f"answer-{number}.png": draw_answer(scene, answer)})
    if out:
        own = ["ground3d", "ground", str(out / "room.ply"), "the tallest plant", "--objects", str(out / "room.json")]
        typer.echo(f"\nThe pictures and the room are in {out}. Try a command of your own:\n  {shlex.join(own)}")
    else:
        typer.echo("\nFor pictures, and the room's files to try your own commands on: ground3d demo --out DIR")
