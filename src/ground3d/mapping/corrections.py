"""Applies a person's earlier corrections to the objects that a detector has found since."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from ground3d.detection.user_labels import detected_label, has_user_label
from ground3d.language.places import is_area
from ground3d.mapping.association import match_by_overlap, repeated_ids
from ground3d.world.objects import ObjectTable, SceneObject
from ground3d.world.snapshot import Corrections, Snapshot

_Scene = TypeVar("_Scene", bound=Snapshot)
_Value = TypeVar("_Value")


def undrawn_objects(scene: Snapshot) -> ObjectTable:
    """Return the objects that a detector may still move or remove."""
    drawn = scene.corrections.drawn
    return ObjectTable(item for item in scene.objects if item.id not in drawn) if drawn else scene.objects


def corrected(found: _Scene, earlier: Snapshot) -> _Scene:
    """Return `found` with the labels and the boxes that a person gave in `earlier`, and without what they deleted.

    An object has the same id in both scenes.
    """
    if not earlier.corrections:
        return found
    known = undrawn_objects(earlier)
    former = {item.id: old for item in found.objects if (old := known.with_id(item.id))}
    return _corrected(found, earlier, former, missing=[])


def with_corrections_of(earlier: Snapshot, given: _Scene) -> _Scene:
    """Return `given` with the corrections of `earlier` on top of its own. The two may number their objects differently.

    An object that a person named stays even if `given` lacks it.
    """
    if not earlier.corrections:
        return given
    known = undrawn_objects(earlier)
    former = _former_objects(given.objects, known)
    unmatched_names = earlier.corrections.renamed - {old.id for old in former.values()}
    scene = _corrected(given, earlier, former, missing=[item for item in known if item.id in unmatched_names])
    new, own = scene.corrections, given.corrections.within(scene.objects)
    deleted = tuple(dict.fromkeys((*own.deleted, *new.deleted)))
    return replace(scene, corrections=Corrections(new.renamed | own.renamed, new.drawn | own.drawn, deleted))


def named_rows(table: ObjectTable) -> ObjectTable:
    """Return a detector's rows to which a person has given another label."""
    return ObjectTable(item for item in table if item.scores and has_user_label(item))


def with_names_of(table: ObjectTable, scene: _Scene) -> _Scene:
    """Give the scene the labels that a person wrote into a table, except where it has corrections of its own."""
    corrections = scene.corrections
    named = named_rows(table)
    own = corrections.renamed | corrections.drawn | {item.id for item in named_rows(scene.objects)}
    former = _former_objects(scene.objects, table)
    names = {key: old for key, old in former.items() if named.with_id(old.id) and key not in own}
    rows = [_with_label_of(item, names.get(item.id)) for item in scene.objects]

    accounted_for = {old.id for old in former.values()} | repeated_ids(named, corrections.deleted)
    free_ids = corrections.new_ids(rows)
    rows += [replace(item, id=next(free_ids)) for item in named if item.id not in accounted_for]
    return replace(scene, objects=ObjectTable(rows))


def _corrected(
    found: _Scene, earlier: Snapshot, former: Mapping[int, SceneObject], missing: Sequence[SceneObject]
) -> _Scene:
    """Apply the corrections. `former` says what each found object was, and the `missing` ones are added."""
    corrections = earlier.corrections
    drawn = [item for item in earlier.objects if item.id in corrections.drawn]
    # Only a newcomer is left out. The box that was kept of two duplicates overlaps the deleted one too.
    newcomers = ObjectTable(item for item in found.objects if item.id not in former)
    settled = [item for item in (*corrections.deleted, *drawn) if not is_area(detected_label(item))]
    left_out = repeated_ids(newcomers, settled)
    areas = {detected_label(item) for item in (*corrections.deleted, *drawn) if is_area(detected_label(item))}
    left_out |= {item.id for item in newcomers if item.label in areas}
    renamed = {key: old for key, old in former.items() if old.id in corrections.renamed}
    rows = {item.id: _with_label_of(item, renamed.get(item.id)) for item in found.objects if item.id not in left_out}

    added = [*drawn, *missing]
    free_ids = corrections.new_ids([*rows.values(), *added])
    new_id = {item.id: next(free_ids) if item.id in rows else item.id for item in added}
    renamed_ids = frozenset({*renamed, *(new_id[item.id] for item in missing)})
    drawn_ids = frozenset(new_id[item.id] for item in drawn)

    def joined(of_found: Mapping[int, _Value], of_earlier: Mapping[int, _Value]) -> dict[int, _Value]:
        kept = {new: of_earlier[old] for old, new in new_id.items() if old in of_earlier}
        return {key: value for key, value in of_found.items() if key in rows} | kept

    is_same_model = found.embedding_model == earlier.embedding_model
    return replace(
        found,
        objects=ObjectTable([*rows.values(), *(replace(item, id=new_id[item.id]) for item in added)]),
        photographs=joined(found.photographs, earlier.photographs),
        embeddings=joined(found.embeddings, earlier.embeddings if is_same_model else {}),
        corrections=Corrections(renamed_ids, drawn_ids, corrections.deleted),
    )


def _former_objects(found: ObjectTable, earlier: ObjectTable) -> dict[int, SceneObject]:
    """Return, by id, what each found object was earlier: the one that it overlaps."""
    return {found[row].id: old for row, old in match_by_overlap(earlier, found).items()}


def _with_label_of(item: SceneObject, old: SceneObject | None) -> SceneObject:
    return replace(item, label=old.label, scores=old.scores) if old else item
