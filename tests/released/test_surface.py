"""Tests that all which release 9d32840 offered, as surface.json lists it, is still there. Additions are allowed."""

import inspect
import json
import re
import runpy
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from support.benchmark import cli  # noqa: F401

from ground3d import Grounder, Scene
from ground3d.settings import BagSettings

ROOT = Path(__file__).parents[2]
RELEASE = Path(__file__).parent / "9d32840"
SURFACE = json.loads((RELEASE / "surface.json").read_text())
MESSAGES, NODE = ROOT / "ros2_ws/src/ground3d_msgs", ROOT / "ros2_ws/src/ground3d_node"


def signature_defaults(function):
    return {name: parameter.default for name, parameter in inspect.signature(function).parameters.items()}


def test_every_part_of_the_surface_has_a_test():
    tested_here = {"flags", "interfaces", "executables", "launch", "grounder", "scene", "answer"}
    assert SURFACE.keys() == tested_here | {"stored"}  # test_stored_files.py checks those figures


@pytest.mark.parametrize("command", SURFACE["flags"])
def test_a_command_has_its_flags(cli, command):  # noqa: F811
    listed = re.findall(r"^  (--[\w-]+)", cli(*command.split(), "--help").out, re.M)
    assert set(SURFACE["flags"][command]) <= set(listed)


@pytest.mark.parametrize("name", SURFACE["interfaces"])
def test_a_ros_interface_is_unchanged(name):
    """Even an added field would change the type's hash, and cut off clients that were built on the release."""
    path = f"{name.partition('.')[2]}/{name}"
    lines = (" ".join(line.partition("#")[0].split()) for line in (MESSAGES / path).read_text().splitlines())
    assert list(filter(None, lines)) == SURFACE["interfaces"][name]
    assert path in (MESSAGES / "CMakeLists.txt").read_text()


@pytest.mark.parametrize("name", SURFACE["executables"])
def test_a_ros_executable_is_declared_and_has_its_function(name, monkeypatch):
    declared = {}
    monkeypatch.setitem(sys.modules, "setuptools", SimpleNamespace(setup=declared.update))
    runpy.run_path(str(NODE / "setup.py"))
    scripts = dict(line.split(" = ") for line in declared["entry_points"]["console_scripts"])
    module, function = scripts[name].split(":")
    assert f"\ndef {function}(" in (NODE / f"{module.replace('.', '/')}.py").read_text()


@pytest.mark.parametrize("name", SURFACE["launch"])
def test_a_launch_file_is_there(name):
    assert "\ndef generate_launch_description(" in (ROOT / "launch" / name).read_text()


def test_the_grounder_takes_its_settings_with_their_defaults():
    assert Grounder(**SURFACE["grounder"]).settings.vlm_weight == 0.4
    released = SURFACE["grounder"] | {"vlm_weight": "auto"}  # a model now earns that 0.4
    assert released.items() <= signature_defaults(Grounder).items()
    assert released.items() <= Grounder().settings.model_dump().items()
    assert Grounder(**released).settings.model_dump() == Grounder().settings.model_dump()


def test_scene_load_takes_its_settings_with_their_defaults():
    released = SURFACE["scene"]
    assert released.items() <= (BagSettings().model_dump() | signature_defaults(Scene.load)).items()
    assert len(Scene.load(RELEASE / "bag", **released).objects) == len(Scene.load(RELEASE / "bag").objects) > 0


def test_an_answer_has_its_fields_as_attributes_and_in_json(cli):  # noqa: F811
    answer = Grounder().ground(Scene.load(RELEASE / "room.scene"), "the red chair")
    printed = json.loads(cli("ground", RELEASE / "room.scene", "the red chair", "--json").out)
    assert [name for name in SURFACE["answer"] if not hasattr(answer, name)] == []
    assert set(SURFACE["answer"]) <= answer.as_json().keys() & printed.keys()
