"""Tells a label that a person gave from a detector's, and keeps it whatever a detector says later.

No flag marks it, since people edit tables by hand: it is any label that is not the best of the object's scores.
"""

from dataclasses import replace

from ground3d.geometry.objects import SceneObject


def detected_label(item: SceneObject) -> str:
    return item.scores[0][0] if item.scores else item.label


def has_user_label(item: SceneObject) -> bool:
    return not item.scores or item.label != detected_label(item)


def keep_user_label(new: SceneObject, old: SceneObject) -> SceneObject:
    """Return `new`, with the label of `old` if a person gave that.

    The old scores are kept with it, or the label would stop counting as the user's once the detector agreed.
    """
    return replace(new, label=old.label, scores=old.scores) if has_user_label(old) else new


def as_detected(item: SceneObject) -> SceneObject:
    """Make the object's label its best-scored one, so that it is not taken for a label that a person gave."""
    if not has_user_label(item):
        return item
    others = tuple(score for score in item.scores if score[0] != item.label)
    return replace(item, scores=((item.label, others[0][1] if others else 1.0), *others))
