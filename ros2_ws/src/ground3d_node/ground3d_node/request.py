"""A command on its way through the node, and what can come of it."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from uuid import uuid4

from builtin_interfaces.msg import Time
from ground3d_msgs.msg import Grounding

from ground3d.answer import Answer
from ground3d.errors import Ground3dError
from ground3d.language.intent import Intent
from ground3d.navigation.approach import Approach, NoApproach
from ground3d.scene.scene import Scene
from ground3d.timing import Stopwatch


class BusyError(Ground3dError):
    """The node can't take the command now."""


class CanceledError(Ground3dError):
    """The command was given up."""


class DeadlineError(Ground3dError):
    """The command's time ran out."""


class StoppedError(Ground3dError):
    """The command was "stop", which has no object to find."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Request:
    command: str
    intent: Intent
    received: Time
    watch: Stopwatch  # runs from the command's arrival to its deadline
    id: str = field(default_factory=lambda: uuid4().hex)
    reply_to: str | None = None  # None on the topic, where the words alone must show whether they are a reply
    on_stage: Callable[[str], object] = lambda stage: None
    result: Future[Grounding] = field(default_factory=Future)


@dataclass(frozen=True)
class Finding:
    answer: Answer
    scene: Scene
    approach: Approach | NoApproach | None  # None if no place to stand was looked for
    reply_to: str


Outcome = Finding | Exception
