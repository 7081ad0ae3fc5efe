"""Defines the answer to a command as plain data, and the decision that it is made from."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal

from ground3d.evidence import Evidence
from ground3d.geometry.objects import SceneObject
from ground3d.language.intent import Intent

Status = Literal["found", "ambiguous", "not_found"]


@dataclass(frozen=True, kw_only=True)
class Candidate(SceneObject):
    """An object that the command may mean.

    Attributes:
        id: The object's id in the scene's table.
        label: Its name in that table.
        center: (x, y, z) of its box, in metres.
        size: The box's sides along its own axes, in metres.
        yaw: The box's turn about z, in radians.
        probability: How likely it is to be the one meant. None in the modes `seeground` and `rdt`.
    """

    probability: float | None

    @classmethod
    def of(cls, item: SceneObject, probability: float | None) -> Candidate:
        return cls(**vars(item), probability=probability)


@dataclass(frozen=True)
class Option:
    """One of the objects that a question offers, with the words that it uses for it."""

    phrase: str
    object_id: int


@dataclass(frozen=True)
class Question:
    """A question that tells candidates apart, with all that is needed to read the reply."""

    text: str
    options: tuple[Option, ...]  # in the order of the text
    probabilities: dict[int, float]  # by id, for every object that is still in question


@dataclass(frozen=True, kw_only=True)
class Answer:
    """What a command means in a scene. A robot may move only if `intent` is "go" and `status` is "found".

    Attributes:
        command: The text that was grounded.
        intent: What it asks for: "refer", "go", "ask", "negated" or "stop".
        status: "found", "ambiguous" or "not_found".
        candidates: Up to ten objects, best first. They are best guesses unless the status is "found".
        anchors: The landmarks by which the command locates the first candidate.
        approach: Where to stand, as (x, y, yaw) in the map. None if nothing was found, or no free floor is near it.
        decided_by: "geometry" or "vlm".
        fallback: Why a part of the chosen mode was not used, if one was not.
        unused: The words of appearance that nothing could check, such as "leather" in a scene without embeddings.
        explanation: The reason for the answer, in a sentence or two.
        scene_version: The version of the scene that was searched.
        timings: Seconds by stage, and "total".
        evidence: What the VLM was shown, if it was asked.
        open_question: The options behind `question`, which `Grounder.ground` reads a reply against.
    """

    command: str
    intent: Intent = "refer"
    status: Status
    candidates: tuple[Candidate, ...]
    anchors: tuple[SceneObject, ...] = ()
    approach: tuple[float, float, float] | None = None
    decided_by: Literal["geometry", "vlm"]
    fallback: str | None = None
    unused: tuple[str, ...] = ()
    explanation: str
    scene_version: int
    timings: dict[str, float] = field(default_factory=dict)
    evidence: Evidence | None = field(default=None, repr=False, compare=False)
    open_question: Question | None = field(default=None, repr=False, compare=False)

    @property
    def question(self) -> str | None:
        """The question to put to the speaker, if the answer is ambiguous."""
        return self.open_question.text if self.open_question else None

    def as_json(self) -> dict[str, Any]:
        """Return the answer as `ground3d ground --json` prints it, which is without the evidence."""
        fields = asdict(replace(self, evidence=None, open_question=None))
        del fields["evidence"], fields["open_question"]
        return fields | {"question": self.question}


@dataclass(frozen=True, kw_only=True)
class Decision:
    """Holds the status, candidates and explanation that a mode or a reply gives, to build the `Answer` from."""

    status: Status
    candidates: tuple[Candidate, ...]
    anchors: tuple[SceneObject, ...] = ()
    decided_by: Literal["geometry", "vlm"] = "geometry"
    explanation: str
    inherited_intent: Intent = "refer"  # of the command that a reply belongs to
    still_open: dict[int, float] = field(default_factory=dict)  # by id, the objects that a reply leaves in question
