"""Keeps a label that is known, whatever a detector says later."""

from dataclasses import replace

from ground3d.world.objects import SceneObject


def keep_user_label(new: SceneObject, old: SceneObject) -> SceneObject:
    if old.is_guess:
        return new
    return replace(new.named_as(old), detected_label=old.detected_label, scores=old.scores)


def as_detected(item: SceneObject) -> SceneObject:
    return item if item.scores else replace(item, scores=((item.detected_label, 1.0),))
