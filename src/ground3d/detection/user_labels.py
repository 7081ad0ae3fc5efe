"""Tells a label that a person gave from a detector's, and keeps it whatever a detector says later.

No flag marks it, since people edit tables by hand: it is any label that is not the best of the object's scores.
"""

import re
from dataclasses import replace

from ground3d.world.objects import SceneObject

POSSESSIVE = re.compile(r"^(my|our|your|his|her|their) |\w['\N{RIGHT SINGLE QUOTATION MARK}]s ", re.IGNORECASE)


def detected_label(item: SceneObject) -> str:
    return item.scores[0][0] if item.scores else item.label


def has_user_label(item: SceneObject) -> bool:
    return not item.scores or item.label != detected_label(item)


def given_label(item: SceneObject, label: str) -> SceneObject:
    """Return the object under a person's label. Its scores keep what it was, for a detector's boxes to be matched by.

    A name, such as "Bertha" or "my desk", leaves it what it was. Any other label corrects that, which then scores 0.
    """
    if label == detected_label(item):
        return replace(item, label=label, scores=())
    if not (label[0].isupper() or POSSESSIVE.search(label)):
        return replace(item, label=label, scores=((detected_label(item), 0.0),))
    is_corrected = not item.scores or item.scores[0][1] == 0
    return replace(item, label=label, scores=((item.label, 1.0),) if is_corrected else item.scores)


def has_detector_scores(item: SceneObject) -> bool:
    """Return whether the scores express a detector's doubt, and are not just what `given_label` kept."""
    return bool(item.scores) and not (has_user_label(item) and all(score in (0, 1) for _, score in item.scores))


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
