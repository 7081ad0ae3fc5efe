"""`ground3d ground`: one command in one room."""

import sys
from contextlib import redirect_stdout, suppress
from pathlib import Path
from typing import Annotated

import typer

from ground3d.answer import Answer
from ground3d.cli import options
from ground3d.cli.audio import speech_settings, spoken_command
from ground3d.cli.output import as_json, as_text, printable, save
from ground3d.errors import Ground3dError, InputError
from ground3d.geometry.arrays import Image
from ground3d.grounding import Grounder
from ground3d.scene.scene import Scene

_VIEWS = ("view.png", *(f"view-{number}.png" for number in range(2, 9)))
_FILES = ("answer.json", "answer.png", "depth.png", "prompt.txt", *_VIEWS)


def ground(
    cloud: Annotated[Path, typer.Argument(metavar="CLOUD", help="The room: a cloud, frames, a bag or a saved scene.")],
    text: Annotated[
        str | None, typer.Argument(metavar="TEXT", help="The command, like 'the chair left of the desk'.")
    ] = None,
    audio: Annotated[Path | None, typer.Option(metavar="FILE", help="The command spoken, in place of TEXT.")] = None,
    objects: Annotated[
        Path | None, typer.Option(metavar="TABLE", help="A JSON table. Else objects are detected.")
    ] = None,
    mode: options.ModeOption = None,
    vlm: options.VlmOption = None,
    depth: options.DepthOption = None,
    labels: options.LabelsOption = None,
    assignments: options.SetOption = None,
    config: options.ConfigOption = None,
    json: Annotated[bool, typer.Option("--json", help="Print the answer as JSON, and nothing else.")] = False,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Write the answer and its pictures here.")] = None,
) -> None:
    """Find the object that TEXT means in CLOUD."""
    if (text is None) == (audio is None):
        raise InputError("Give the command either as TEXT or as --audio FILE.")
    speech, assignments = speech_settings(assignments or [])
    settings, scene_settings = options.chosen_settings(
        config, assignments, mode=mode, vlm=vlm, depth=depth, labels=labels
    )
    with redirect_stdout(sys.stderr):  # model libraries print as they load
        scene = Scene.load(cloud, objects, **scene_settings)
        if out:
            save(out, {})  # a bad folder is refused before a model is waited for
        grounder = Grounder(**settings)
        answer = grounder.ground(scene, spoken_command(audio, scene, speech) if audio else text or "")
    typer.echo(as_json(answer) if json else as_text(answer))
    if out:
        files = _files(grounder, scene.detected(), answer)
        save(out, files, stale=_FILES)
        typer.echo(printable(f"Wrote {', '.join(files)} to {out}"), err=True)


def _files(grounder: Grounder, scene: Scene, answer: Answer) -> dict[str, Image | str]:
    from ground3d.drawing.answer import draw_answer  # scipy is slow to import
    from ground3d.drawing.depth import draw_depth

    files: dict[str, Image | str] = {"answer.json": as_json(answer), "answer.png": draw_answer(scene, answer)}
    evidence = answer.evidence
    if evidence:
        files["prompt.txt"] = evidence.prompt
    else:
        with suppress(Ground3dError):  # such as a table of walls alone: it has an answer, and nothing to mark
            mode = "hybrid" if grounder.settings.chosen_mode == "hybrid" else "geometric"
            without_models = Grounder(
                **grounder.settings.model_copy(update={"mode": mode, "depth": "zbuffer"}).model_dump()
            )
            evidence = without_models.evidence(scene, answer.command)
    if evidence:
        files |= zip(_VIEWS, evidence.question.images or [view.image for view in evidence.views], strict=False)
    if evidence and evidence.relative_depth is not None:
        files["depth.png"] = draw_depth(evidence.relative_depth)
    return files
