"""Defines what a command amounts to, once the answer before it has been taken into account."""

from dataclasses import dataclass

from ground3d.geometry.box_array import Rows
from ground3d.grounding.answer import Decision
from ground3d.language.query import Intent, Place, Query


@dataclass(frozen=True, eq=False)
class Turn:
    """Holds one turn of a dialogue.

    Attributes:
        intent: The command's own, or that of the order which it settles or corrects.
        query: What it says of the object. "Yes" has `NO_DESCRIPTION`.
        decision: What the dialogue decided, or None if the mode must decide.
        rows: The objects that the dialogue chose among, or None if that was the whole scene.
        unread: The words of the earlier turns that are still not accounted for.
        remark: The words of a reply that were not understood, so that it chose nothing. The next reply starts afresh.
        earlier_place: Where the order that it settles or corrects said to stand, such as behind the object.
        earlier_label: The new label in the command that it settles.
        overheard: Whether the order may have been said to someone else, as "Tom, go to the door" is.
    """

    intent: Intent
    query: Query
    decision: Decision | None = None
    rows: Rows | None = None
    unread: tuple[str, ...] = ()
    remark: tuple[str, ...] = ()
    earlier_place: Place | None = None
    earlier_label: str | None = None
    overheard: bool = False

    @property
    def place(self) -> Place | None:
        return self.query.place or self.earlier_place

    @property
    def new_label(self) -> str | None:
        return self.query.new_label or self.earlier_label

    @property
    def needs_proof(self) -> bool:
        """Return whether a wrong object would do harm, as it does if the robot goes there or renames it."""
        return self.intent == "go" or bool(self.new_label)
