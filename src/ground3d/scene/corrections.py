"""Applies a person's earlier corrections to the objects that a detector has found since."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

from ground3d.detection.user_labels import detected_label
from ground3d.geometry.objects import ObjectTable, SceneObject
from ground3d.language.places import is_area
from ground3d.scene.association import match_by_overlap, repeated_ids
from ground3d.scene.snapshot import Corrections, Snapshot

_Scene = TypeVar("_Scene", bound=Snapshot)
_Value = TypeVar("_Value")


def undrawn_objects(scene: Snapshot) -> ObjectTable:
    """Return the objects that a detector may still move or remove."""
    drawn = scene.corrections.drawn
    return ObjectTable(item for item in scene.objects if item.id not in drawn) if drawn else scene.objects


def corrected(found: _Scene, earlier: Snapshot, *, same_ids: bool) -> _Scene:
    """Return `found` with the labels and the boxes that a person gave in `earlier`, and without what they deleted.

    Unless the two scenes have the `same_ids`, their objects are matched by overlap.
    """
    if not (corrections := earlier.corrections):
        return found
    former = _former_objects(found.objects, undrawn_objects(earlier), same_ids)
    drawn = [item for item in earlier.objects if item.id in corrections.drawn]
    # Only a newcomer is left out. The box that was kept of two duplicates overlaps the deleted one too.
    newcomers = ObjectTable(item for item in found.objects if item.id not in former)
    settled = [item for item in (*corrections.deleted, *drawn) if not is_area(detected_label(item))]
    left_out = repeated_ids(newcomers, settled)
    areas = {detected_label(item) for item in (*corrections.deleted, *drawn) if is_area(detected_label(item))}
    left_out |= {item.id for item in newcomers if item.label in areas}
    renamed = {key: old for key, old in former.items() if old.id in corrections.renamed}
    rows = {item.id: _with_label_of(item, renamed.get(item.id)) for item in found.objects if item.id not in left_out}

    free_ids = corrections.new_ids(rows.values())
    new_id = {item.id: next(free_ids) if item.id in rows else item.id for item in drawn}

    def joined(of_found: Mapping[int, _Value], of_earlier: Mapping[int, _Value]) -> dict[int, _Value]:
        kept = {new: of_earlier[old] for old, new in new_id.items() if old in of_earlier}
        return {key: value for key, value in of_found.items() if key in rows} | kept

    is_same_model = found.embedding_model == earlier.embedding_model
    return replace(
        found,
        objects=ObjectTable([*rows.values(), *(replace(item, id=new_id[item.id]) for item in drawn)]),
        photographs=joined(found.photographs, earlier.photographs),
        embeddings=joined(found.embeddings, earlier.embeddings if is_same_model else {}),
        corrections=Corrections(frozenset(renamed), frozenset(new_id.values()), corrections.deleted),
    )


def _former_objects(found: ObjectTable, earlier: ObjectTable, same_ids: bool) -> dict[int, SceneObject]:
    """Return, by id, what each found object was earlier."""
    if same_ids:
        return {item.id: old for item in found if (old := earlier.with_id(item.id))}
    return {found[row].id: old for row, old in match_by_overlap(earlier, found).items()}


def _with_label_of(item: SceneObject, old: SceneObject | None) -> SceneObject:
    return replace(item, label=old.label, scores=old.scores) if old else item
