"""Draws an answer: its object, anchors and other candidates as boxes in the room, under a caption."""

from ground3d.answer import Answer, Candidate
from ground3d.drawing.boxes import DEFAULT_SIZE, draw_boxes
from ground3d.drawing.highlights import Highlight
from ground3d.geometry.arrays import Image
from ground3d.scene.scene import Scene

ANSWER_COLOR, CANDIDATE_COLOR = (0, 158, 96), (222, 110, 0)
ANCHOR_COLOR, GUESS_COLOR = (30, 105, 220), (110, 115, 128)

_MAX_OTHER_CANDIDATES = _MAX_ANCHORS = 4
_MIN_PROBABILITY = 0.05


def draw_answer(scene: Scene, answer: Answer, size: tuple[int, int] = DEFAULT_SIZE) -> Image:
    """Return an RGB picture of `answer` in `scene`. `size` is its width and height."""
    caption = f'"{" ".join(answer.command.split())}"\n{answer.status.replace("_", " ").capitalize()}. '
    return draw_boxes(scene, highlights_of(answer), caption + " ".join(answer.explanation.split()), size)


def highlights_of(answer: Answer) -> list[Highlight]:
    """Return the boxes to draw, each object once. Only an object that was found gets the colour of an answer."""
    if answer.status == "not_found":
        return [Highlight(item, f"best guess: {item.label} {item.id}", GUESS_COLOR) for item in answer.candidates[:1]]
    found = answer.status == "found"
    chosen = {
        item.id: Highlight(item, _label(item), ANSWER_COLOR if found else CANDIDATE_COLOR)
        for item in answer.candidates[:1]
    }
    for anchor in answer.anchors[:_MAX_ANCHORS]:
        chosen.setdefault(anchor.id, Highlight(anchor, f"anchor: {anchor.label} {anchor.id}", ANCHOR_COLOR))
    for other in answer.candidates[1 : 1 + _MAX_OTHER_CANDIDATES]:
        same_label = other.label == answer.candidates[0].label
        if same_label or (other.probability or 0) >= _MIN_PROBABILITY:
            chosen.setdefault(other.id, Highlight(other, "rival: " * found + _label(other), CANDIDATE_COLOR))
    return list(chosen.values())


def _label(item: Candidate) -> str:
    return f"{item.label} {item.id}" + ("" if item.probability is None else f" ({item.probability:.0%})")
