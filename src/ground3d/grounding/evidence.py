"""The record of what a VLM is shown for one command: its prompt, views and depth text."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

from ground3d.geometry.arrays import Floats
from ground3d.rendering.render import View
from ground3d.vlm.chat import Prompt
from ground3d.vlm.paper_replies import NounParse


@dataclass(frozen=True, kw_only=True, eq=False)
class Evidence:
    """All that a VLM is shown for one command.

    Attributes:
        parse: The nouns that the command was read as naming.
        shortlist: The ids of the objects that may be the target; all of them where its name matched no label.
        offered: The ids that the VLM may answer with.
        marks: In `hybrid`, the id that each letter and digit stands for.
        left_out: How many objects, depth sentences or pictures were trimmed to fit the context.
        views: The rendered views, whose images carry the marks.
        relative_depth: (H, W), of the first view: 0 (nearest) to 100 (farthest), and infinite on the background.
        depth_text: The sentences about depth.
        question: The whole request: its system text, its text and its images.
    """

    parse: NounParse
    shortlist: tuple[int, ...]
    offered: tuple[int, ...]
    marks: dict[str, int] = field(default_factory=dict)
    left_out: int
    views: tuple[View, ...]
    relative_depth: Floats | None
    depth_text: str
    question: Prompt

    @property
    def prompt(self) -> str:
        """The text of the request."""
        return self.question.text

    def __getstate__(self) -> dict[str, Any]:
        """Leave the pictures out of a pickle, since they would make an answer of 3 kB one of 15 MB."""
        return vars(replace(self, views=(), relative_depth=None, question=replace(self.question, images=())))

    def __deepcopy__(self, memo: dict[int, object]) -> Evidence:
        """Share this record, which never changes, so that a copy of an answer keeps its pictures."""
        return self
