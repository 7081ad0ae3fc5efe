"""Scores a set of objects against the true set by F1, as Multi3DRefer does."""

from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel
from scipy.optimize import linear_sum_assignment

from ground3d.evaluation.percent import Percent
from ground3d.geometry.box import iou
from ground3d.world.objects import SceneObject


class SetScore(BaseModel):
    """Holds the ids that were given and wanted, and the F1 of their boxes at IoU 0.25 and 0.5."""

    found: tuple[int, ...]
    true: tuple[int, ...]
    f1_at_25: float
    f1_at_50: float


def score_set(found: Sequence[SceneObject] | None, truth: Sequence[SceneObject]) -> SetScore:
    """Match true and found boxes one to one. Finding nothing where nothing is wanted scores 1, and a failure 0."""
    given = found or ()
    overlaps = np.array([[iou(item, true) for true in truth] for item in given]).reshape(len(given), len(truth))

    def f1(least: float) -> float:
        if not given and not truth:
            return float(found is not None)
        matches = overlaps > least
        return 2 * int(matches[linear_sum_assignment(matches, maximize=True)].sum()) / (len(given) + len(truth))

    ids = [tuple(item.id for item in objects) for objects in (given, truth)]
    return SetScore(found=ids[0], true=ids[1], f1_at_25=f1(0.25), f1_at_50=f1(0.5))


def mean_f1(scores: Sequence[SetScore]) -> dict[str, dict[str, float]] | None:
    """Return the number of queries and their mean F1 in percent, in all and by the number of true objects."""
    groups = {"all": scores} | {
        name: [each for each in scores if min(len(each.true), 2) == count]
        for count, name in enumerate(("no target", "one target", "several targets"))
    }
    return {
        name: {"queries": len(group)}
        | {
            key: Percent(100 * float(np.mean([getattr(each, key) for each in group])))
            for key in ("f1_at_25", "f1_at_50")
        }
        for name, group in groups.items()
        if group
    } or None
