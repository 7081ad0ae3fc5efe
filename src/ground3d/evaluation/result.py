"""One command's result, as a line of results.jsonl holds it."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from ground3d.geometry.arrays import Vector
from ground3d.vlm.multiple_choice import Vote

LOOSE, TIGHT = 0.25, 0.5  # the overlaps above which an answer is right

Cause = Literal["failed", "not_detected", "mislabelled", "misparsed", "wrong_instance"]


class Thing(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    id: int
    label: str
    center: Vector
    size: Vector
    yaw: float


class Ranked(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    id: int
    probability: float | None


class Score(BaseModel):
    truth: Thing
    iou: float  # of the first candidate, whatever the status
    best_iou: float  # of any object in the table
    true_ids: bool  # the table has the true box under its true id, so that ids can be compared
    rank: int | None  # of the first candidate that is right, from 1
    cause: Cause | None  # None for a right answer


class Cost(BaseModel):
    timings: dict[str, float]  # seconds by stage, and "total"
    vlm_calls: int
    prompt_tokens: int
    reply_tokens: int
    parse_reused: bool
    peak_memory_mb: int  # so far, in the process that answered
    peak_gpu_memory_mb: int | None  # so far, on its machine
    run_seconds: float = 0.0  # the run's clock when this was stored; it stands still between resumptions


class Result(BaseModel):
    room: str
    number: int  # among the room's commands, from 0
    command: str
    subsets: tuple[str, ...]
    status: Literal["found", "ambiguous", "not_found", "failed"]
    explanation: str  # for a failure, the error
    decided_by: str | None = None
    fallback: str | None = None
    chosen: Thing | None = None
    candidates: tuple[Ranked, ...] = ()
    anchors: tuple[int, ...] = ()
    depth_text: str = ""
    poll: Vote | None = None  # the VLM's vote in `hybrid`
    target_name: str | None
    anchor_names: tuple[str, ...]
    score: Score | None  # None without a true box
    cost: Cost

    @property
    def hits(self) -> dict[str, bool]:
        """Whether the answer is right, by each measure."""
        if self.score is None:
            return {}
        by_id = self.chosen is not None and self.chosen.id == self.score.truth.id
        return {"acc_at_25": self.score.iou > LOOSE, "acc_at_50": self.score.iou > TIGHT, "acc_by_id": by_id}
