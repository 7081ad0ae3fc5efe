"""`--audio`: a command from a recording."""

from pathlib import Path

import typer

from ground3d.cli.output import printable
from ground3d.errors import InputError
from ground3d.scene.scene import Scene
from ground3d.settings import SpeechSettings
from ground3d.speech.audio import read_audio
from ground3d.speech.listener import Listener


def speech_settings(assignments: list[str]) -> tuple[SpeechSettings, list[str]]:
    """What `--set` says of speech, and the assignments that are left."""
    ours = [each for each in assignments if each.partition("=")[0].strip() in SpeechSettings.model_fields]
    values = {name.strip(): value for name, _, value in (each.partition("=") for each in ours)}
    return SpeechSettings.of(**values), [each for each in assignments if each not in ours]


def spoken_command(path: Path, scene: Scene, settings: SpeechSettings) -> str:
    recording = read_audio(path, settings.max_audio_seconds)
    command = Listener(settings, [item.label for item in scene.objects]).hear(recording)
    if not command:
        raise InputError(f"{path}: No speech was heard in it.")
    typer.echo(printable(f"Heard: {command}"), err=True)
    return command
