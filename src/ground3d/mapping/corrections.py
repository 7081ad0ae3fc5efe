"""Applies a person's earlier corrections to the objects that a detector has found since."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from ground3d.detection.user_labels import keep_user_label
from ground3d.mapping.association import match_by_overlap, repeated_ids
from ground3d.world.objects import Area, ObjectTable, SceneObject
from ground3d.world.snapshot import Snapshot

_Scene = TypeVar("_Scene", bound=Snapshot)


def undrawn_objects(scene: Snapshot) -> ObjectTable:
    """Return the objects that a detector may still move or remove."""
    return ObjectTable(item for item in scene.objects if not item.is_drawn)


def corrected(found: _Scene, earlier: Snapshot) -> _Scene:
    """Return `found` with the labels and the boxes that a person gave in `earlier`, and without what they deleted.

    An object has the same id in both scenes.
    """
    if not earlier.objects.has_corrections:
        return found
    known = undrawn_objects(earlier)
    former = {item.id: old for item in found.objects if (old := known.with_id(item.id))}
    return _corrected(found, earlier, former, missing=[])


def with_corrections_of(earlier: Snapshot, given: _Scene) -> _Scene:
    """Return `given` with the corrections of `earlier` on top of its own. The two may number their objects differently.

    An object that a person named stays even if `given` lacks it.
    """
    if not earlier.objects.has_corrections:
        return given
    known = undrawn_objects(earlier)
    former = _former_objects(given.objects, known)
    matched = {old.id for old in former.values()}
    missing = [item for item in known if item.is_renamed and item.id not in matched]
    scene = _corrected(given, earlier, former, missing)
    deleted = dict.fromkeys((*given.objects.deleted, *earlier.objects.deleted))
    return replace(scene, objects=ObjectTable(scene.objects, deleted))


def with_names_of(table: ObjectTable, scene: _Scene) -> _Scene:
    """Give the scene the labels that a person wrote into a table, except where it has corrections of its own."""
    named = ObjectTable(item for item in table if item.is_renamed)
    own = {item.id for item in scene.objects if item.is_renamed or item.is_drawn}
    former = _former_objects(scene.objects, table)
    rows = [item if item.id in own else _with_label_of(item, former.get(item.id)) for item in scene.objects]

    accounted_for = {old.id for old in former.values()} | repeated_ids(named, scene.objects.deleted)
    free_ids = scene.objects.new_ids()
    rows += [replace(item, id=next(free_ids)) for item in named if item.id not in accounted_for]
    return replace(scene, objects=ObjectTable(rows, scene.objects.deleted))


def _corrected(
    found: _Scene, earlier: Snapshot, former: Mapping[int, SceneObject], missing: Sequence[SceneObject]
) -> _Scene:
    """Apply the corrections. `former` says what each found object was, and the `missing` ones are added."""
    deleted = earlier.objects.deleted
    drawn = [item for item in earlier.objects if item.is_drawn]
    # Only a newcomer is left out. The box that was kept of two duplicates overlaps the deleted one too.
    newcomers = ObjectTable(item for item in found.objects if item.id not in former)
    left_out = repeated_ids(newcomers, [item for item in (*deleted, *drawn) if not isinstance(item, Area)])
    areas = {item.detected_label for item in (*deleted, *drawn) if isinstance(item, Area)}
    left_out |= {item.id for item in newcomers if item.label in areas}
    rows = {item.id: _with_label_of(item, former.get(item.id)) for item in found.objects if item.id not in left_out}

    added = [*drawn, *missing]
    if found.embedding_model != earlier.embedding_model:
        added = [replace(item, embedding=None) for item in added]
    free_ids = ObjectTable(rows.values(), (*added, *deleted)).new_ids()
    added = [replace(item, id=next(free_ids)) if item.id in rows else item for item in added]
    return replace(found, objects=ObjectTable([*rows.values(), *added], deleted))


def _former_objects(found: ObjectTable, earlier: ObjectTable) -> dict[int, SceneObject]:
    """Return, by id, what each found object was earlier: the one that it overlaps."""
    return {found[row].id: old for row, old in match_by_overlap(earlier, found).items()}


def _with_label_of(item: SceneObject, old: SceneObject | None) -> SceneObject:
    return keep_user_label(item, old) if old and old.is_renamed else item
