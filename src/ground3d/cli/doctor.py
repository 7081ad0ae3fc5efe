"""Implements `ground3d doctor`, which prints what this machine lacks and how to mend it."""

import os

import typer

from ground3d.cli.options import (
    ConfigOption,
    DepthOption,
    ModeOption,
    SetOption,
    VlmOption,
    chosen_settings,
    speech_settings,
)
from ground3d.errors import printable
from ground3d.settings import BagSettings, Settings


def doctor(
    mode: ModeOption = None,
    vlm: VlmOption = None,
    depth: DepthOption = None,
    assignments: SetOption = None,
    config: ConfigOption = None,
) -> None:
    """Check the extras, model weights, GPU memory and the VLM server that --vlm names. Downloads nothing."""
    from ground3d.cli.doctor_checks import run_checks

    speech, assignments = speech_settings(assignments or [])
    grounding, scene = chosen_settings(config, assignments, mode=mode, vlm=vlm, depth=depth)
    settings = Settings.of(**grounding)
    failures = 0
    for check in run_checks(settings, BagSettings.of(**scene), speech):
        failures += check.level == "FAIL"
        _echo_without_key(f"{check.level:<5} {check.part:<13} {check.message}")
        if check.remedy:
            _echo_without_key(f"{'':<20}{check.remedy}")
    if failures:
        typer.echo(f"\nMend what says FAIL before using {settings.chosen_mode} mode.")
        raise typer.Exit(1)
    typer.echo(f"\nNothing stands in the way of {settings.chosen_mode} mode.")


def _echo_without_key(line: str) -> None:
    """Print a line with the API key masked: people paste this report in public, and some URLs hold the key."""
    from ground3d.vlm.server import KEY_VARIABLE

    key = os.environ.get(KEY_VARIABLE, "").strip()
    typer.echo(printable(line.replace(key, "[key]") if key else line))
