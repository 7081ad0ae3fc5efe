"""The result of the pipeline's fourth stage: which object a command means, and how sure that is."""

from dataclasses import dataclass, field
from typing import Literal

from ground3d.answer import Candidate, Status
from ground3d.geometry.objects import SceneObject
from ground3d.language.intent import Intent


@dataclass(frozen=True, kw_only=True)
class Decision:
    """What a mode makes of a command, or the dialogue of a reply. The fields are those of `Answer`, and two more."""

    status: Status
    candidates: tuple[Candidate, ...]
    anchors: tuple[SceneObject, ...] = ()
    decided_by: Literal["geometry", "vlm"] = "geometry"
    explanation: str
    inherited_intent: Intent = "refer"  # of the command that a reply belongs to
    still_open: dict[int, float] = field(default_factory=dict)  # by id, the objects that a reply leaves in question
