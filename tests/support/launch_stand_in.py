"""Stands in for as much of ROS's `launch` and `launch_ros` as our launch files use, since neither has a wheel.

It starts nothing. `launched` gives the processes that a file asks for, with the command lines that launch_ros would
make for them, so that a test can start the real nodes so.
"""

import runpy
import sys
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import yaml
from support.ros_client import WORKSPACE

SHARE = WORKSPACE / "install/ground3d_bringup/share/ground3d_bringup"
Action = object
LaunchDescription = list
PythonLaunchDescriptionSource = Path


@dataclass
class LaunchContext:
    launch_configurations: dict
    declared: set = field(default_factory=set)
    is_shutdown: bool = False

    def text(self, value):
        if isinstance(value, LaunchConfiguration):
            return self.launch_configurations[value.name]
        return value if isinstance(value, str) else "".join(map(self.text, value))

    def visit(self, actions):
        return [process for action in actions for process in action.execute(self)]


@dataclass
class LaunchConfiguration:
    name: str


@dataclass
class ParameterValue:
    value: object
    _: KW_ONLY
    value_type: type


@dataclass(kw_only=True)
class Shutdown:
    reason: str


@dataclass(kw_only=True)
class OnProcessIO:
    on_stdout: object
    on_stderr: object


@dataclass
class RegisterEventHandler:
    """Plays the node's first lines to its handler, which must wait for the one that says that it is ready, once."""

    handler: OnProcessIO

    def execute(self, context):
        lines = [b"[WARN] [ground3d]: There is no room.scene", *[b"[INFO] [ground3d]: Ready, in geometric mode."] * 2]
        early, ready, again = (self.handler.on_stderr(SimpleNamespace(text=line)) for line in lines)
        assert early is again is None
        return context.visit([ready])


@dataclass
class DeclareLaunchArgument:
    name: str
    _: KW_ONLY
    description: str
    default_value: str | None = None
    choices: list | None = None

    def execute(self, context):
        context.declared.add(self.name)
        value = context.launch_configurations.setdefault(self.name, self.default_value)
        if value is None or (self.choices and value not in self.choices):
            raise RuntimeError(f"The argument '{self.name}' can't be {value!r}.")
        return []


@dataclass(kw_only=True)
class OpaqueFunction:
    function: object

    def execute(self, context):
        return context.visit(self.function(context))


@dataclass
class IncludeLaunchDescription:
    source: Path
    _: KW_ONLY
    launch_arguments: list = ()

    def execute(self, context):
        context.launch_configurations.update({name: context.text(value) for name, value in self.launch_arguments})
        return context.visit(runpy.run_path(self.source)["generate_launch_description"]())


@dataclass(kw_only=True)
class ExecuteProcess:
    cmd: list
    name: str
    output: str = "log"
    prefix: str = ""
    additional_env: dict = field(default_factory=dict)
    on_exit: object = None
    respawn: bool = False
    respawn_delay: float | None = None

    def execute(self, context):
        self.cmd = [context.text(word) for word in self.cmd]
        return [(self.name, self)]


@dataclass(kw_only=True)
class Node:
    package: str
    executable: str
    name: str | None = None
    exec_name: str | None = None
    namespace: object = ""
    arguments: list = ()
    parameters: list = ()
    remappings: list = ()
    output: str = "log"
    prefix: str = ""
    on_exit: object = None
    respawn: bool = False
    respawn_delay: float | None = None

    def execute(self, context):
        def evaluated(value):
            if isinstance(value, ParameterValue):
                return value.value_type(context.text(value.value))
            return yaml.safe_load(context.text(value)) if isinstance(value, LaunchConfiguration | list) else value

        self.namespace = "/" + context.text(self.namespace).strip("/")
        self.remappings = [(name, context.text(topic)) for name, topic in self.remappings]
        self.parameters = [
            each if isinstance(each, str) else {name: evaluated(value) for name, value in each.items()}
            for each in self.parameters
        ]
        return [(self.executable, self)]

    @property
    def program(self):
        return WORKSPACE / "install" / self.package / "lib" / self.package / self.executable

    @property
    def overrides(self):
        return {name: value for each in self.parameters if isinstance(each, dict) for name, value in each.items()}

    def command(self, folder):
        """Return the command line. Each dictionary of parameters becomes a file in `folder`."""
        rules = [("__ns", self.namespace), *([("__node", self.name)] if self.name else []), *self.remappings]
        words = [*self.prefix.split(), self.program, *self.arguments, "--ros-args"]
        words += [word for name, topic in rules for word in ("-r", f"{name}:={topic}")]
        for number, each in enumerate(self.parameters):
            path = each
            if isinstance(each, dict):
                path = folder / f"{self.executable}-{number}.yaml"
                owner = f"{self.namespace.rstrip('/')}/{self.name}" if self.name else "/**"
                path.write_text(yaml.dump({owner: {"ros__parameters": each}}))
            words += ["--params-file", path]
        return words


_MODULES = {
    "launch": "Action LaunchContext LaunchDescription",
    "launch.actions": "DeclareLaunchArgument ExecuteProcess IncludeLaunchDescription OpaqueFunction Shutdown "
    "RegisterEventHandler",
    "launch.event_handlers": "OnProcessIO",
    "launch.launch_description_sources": "PythonLaunchDescriptionSource",
    "launch.substitutions": "LaunchConfiguration",
    "launch_ros": "",
    "launch_ros.actions": "Node",
    "launch_ros.parameter_descriptions": "ParameterValue",
}


def launched(file, **arguments):
    """Return the processes of an installed launch file, by executable or name. An undeclared argument is refused."""
    modules = {
        module: SimpleNamespace(**{name: globals()[name] for name in names.split()})
        for module, names in _MODULES.items()
    }
    context = LaunchContext({name: str(value) for name, value in arguments.items()})
    with patch.dict(sys.modules, modules):
        processes = dict(context.visit([IncludeLaunchDescription(SHARE / "launch" / file)]))
    assert arguments.keys() <= context.declared
    return processes
