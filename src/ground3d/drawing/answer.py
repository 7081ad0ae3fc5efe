"""A picture of an answer, for people."""

from ground3d.answer import Answer, Candidate
from ground3d.drawing.boxes import SIZE, draw_boxes
from ground3d.drawing.highlights import Highlight
from ground3d.geometry.arrays import Image
from ground3d.scene.scene import Scene

ANSWER, RIVAL, ANCHOR, GUESS = (0, 158, 96), (222, 110, 0), (30, 105, 220), (110, 115, 128)

_MOST_RIVALS = _MOST_ANCHORS = 4
_LEAST_PROBABILITY = 0.05


def draw_answer(scene: Scene, answer: Answer, size: tuple[int, int] = SIZE) -> Image:
    caption = f'"{" ".join(answer.command.split())}"\n{answer.status.replace("_", " ").capitalize()}. '
    return draw_boxes(scene, highlights_of(answer), caption + " ".join(answer.explanation.split()), size)


def highlights_of(answer: Answer) -> list[Highlight]:
    """The answer, its anchors and its rivals, each object once. Only what was found is dressed as an answer."""
    if answer.status == "not_found":
        return [Highlight(item, f"best guess: {item.label} {item.id}", GUESS) for item in answer.candidates[:1]]
    sure = answer.status == "found"
    chosen = {item.id: Highlight(item, _name(item), ANSWER if sure else RIVAL) for item in answer.candidates[:1]}
    for anchor in answer.anchors[:_MOST_ANCHORS]:
        chosen.setdefault(anchor.id, Highlight(anchor, f"anchor: {anchor.label} {anchor.id}", ANCHOR))
    for rival in answer.candidates[1 : 1 + _MOST_RIVALS]:
        alike = rival.label == answer.candidates[0].label
        if alike or (rival.probability or 0) >= _LEAST_PROBABILITY:
            chosen.setdefault(rival.id, Highlight(rival, "rival: " * sure + _name(rival), RIVAL))
    return list(chosen.values())


def _name(item: Candidate) -> str:
    return f"{item.label} {item.id}" + ("" if item.probability is None else f" ({item.probability:.0%})")
