"""An answer against the true box, and the likely cause where it is wrong."""

from collections.abc import Sequence

from ground3d.evaluation.result import LOOSE, Cause, Score, Thing
from ground3d.geometry.objects import ObjectTable, SceneObject
from ground3d.geometry.overlap import iou
from ground3d.language.label_match import LabelMatch, match_label

_SAME_BOX = 0.8  # leaves room for a thin box in a table with rounded numbers


def score(
    candidates: Sequence[SceneObject] | None, target_name: str | None, objects: ObjectTable, truth: SceneObject
) -> Score:
    """`candidates` is None where the grounder failed."""
    overlaps = {item.id: iou(item, truth) for item in objects}
    ranked = [iou(item, truth) for item in candidates or ()]
    rank = next((place for place, overlap in enumerate(ranked, start=1) if overlap > LOOSE), None)
    cause: Cause | None = None
    if candidates is None:
        cause = "failed"
    elif rank != 1:
        cause = _cause([item.label for item in objects if overlaps[item.id] > LOOSE], target_name, truth.label)
    return Score(
        truth=Thing.model_validate(truth),
        iou=ranked[0] if ranked else 0.0,
        best_iou=max(overlaps.values(), default=0.0),
        true_ids=overlaps.get(truth.id, 0.0) > _SAME_BOX,
        rank=rank,
        cause=cause,
    )


def _cause(labels: Sequence[str], target_name: str | None, true_label: str) -> Cause:
    """The earliest step that went wrong. `labels` are those of the objects that would have been right."""
    if not labels:
        return "not_detected"
    if all(match_label(true_label, label) < LabelMatch.SIBLING for label in labels):
        return "mislabelled"
    if match_label(target_name or "", true_label) < LabelMatch.ALIKE:
        return "misparsed"
    return "wrong_instance"
