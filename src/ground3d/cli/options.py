"""The options of every command that grounds, and the settings that they stand for."""

from pathlib import Path
from typing import Annotated, Any, get_args

import typer
import yaml

from ground3d.errors import InputError, one_line
from ground3d.io.files import reading
from ground3d.settings import BagSettings, Declaration, ModeName, Settings


class _AllSettings(Settings, BagSettings):
    """Checked together, so that a misspelt name gets a hint from either group."""


def _flag(name: str, metavar: str) -> Any:
    return typer.Option(f"--{name}", metavar=metavar, help=Settings.model_fields[name].description)


ModeOption = Annotated[str | None, _flag("mode", "|".join(get_args(ModeName)))]
VlmOption = Annotated[str | None, _flag("vlm", "URL|MODEL")]
DepthOption = Annotated[str | None, _flag("depth", "zbuffer|MODEL")]
LabelsOption = Annotated[str | None, _flag("labels", "exact|noisy")]
SetOption = Annotated[
    list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Any setting by its name. May be repeated.")
]
ConfigOption = Annotated[
    Path | None, typer.Option("--config", metavar="YAML", help="A file of 'name: value' lines, one for each setting.")
]


def chosen_settings(
    config: Path | None, assignments: list[str] | None, **flags: str | None
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Keywords for `Grounder` and for `Scene.load`. A flag wins over `--set`, and that over the file."""
    values = _read_config(config) if config else {}
    for assignment in assignments or []:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise InputError(f"--set takes NAME=VALUE, like 'resolution=512', not {assignment!r}.")
        values[name.strip()] = value
    values |= {name: value for name, value in flags.items() if value is not None}
    checked = _AllSettings.of(**values)

    def keywords(group: type[Declaration]) -> dict[str, Any]:
        return checked.model_dump(include=set(group.model_fields), exclude_unset=True)

    return keywords(Settings), keywords(BagSettings)


def _read_config(path: Path) -> dict[str, Any]:
    with reading(path) as file:
        try:
            values = yaml.safe_load(file) or {}
        except yaml.YAMLError as error:
            raise InputError(f"The file is not YAML: {one_line(error)}") from None
        if not isinstance(values, dict):
            raise InputError("Write one 'name: value' line for each setting.")
        return {str(name): value for name, value in values.items()}
