"""Selects the target and anchor objects by matching a command's nouns to labels, as SeeGround does."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, zip_longest

import numpy as np
from rapidfuzz import fuzz
from scipy.spatial import KDTree

from ground3d.errors import NoSceneError
from ground3d.geometry.objects import SceneObject
from ground3d.language.words import stems
from ground3d.vlm.noun_parse import NounParse

_UNLISTED = {stems(label) for label in ("wall", "floor", "ceiling", "object")}
_MIN_RATIO = 80  # exclusive: one wrong letter in five makes another word, as "cable" is to "table"


@dataclass(frozen=True)
class Selection:
    """The objects that a prompt lists, and those among them that the command names."""

    parse: NounParse
    listed: tuple[SceneObject, ...]  # the table, without the room's shell
    matches: tuple[SceneObject, ...]  # those whose label fits the target's name
    anchors: tuple[SceneObject, ...]

    @property
    def targets(self) -> tuple[SceneObject, ...]:
        return self.matches or self.listed

    @property
    def landmarks(self) -> tuple[SceneObject, ...]:
        """The objects that the camera looks at and that depths are compared with: the anchors, or else the targets."""
        return self.anchors or self.targets

    @cached_property
    def named(self) -> list[SceneObject]:
        """The targets and anchors, most relevant first. They alternate, so that neither crowds the other out."""
        turns = zip_longest(_nearest_first(self.targets, self.landmarks), _nearest_first(self.anchors, self.targets))
        return list({item.id: item for item in chain.from_iterable(turns) if item}.values())

    @cached_property
    def others(self) -> list[SceneObject]:
        named = {item.id for item in self.named}
        return _nearest_first([item for item in self.listed if item.id not in named], self.targets)


def select(parse: NounParse, objects: Iterable[SceneObject]) -> Selection:
    listed = tuple(item for item in objects if stems(item.label) not in _UNLISTED)
    if not listed:
        raise NoSceneError(
            "The table holds only walls, floors, ceilings and nameless objects, which no VLM is offered."
        )
    labels = {item.label for item in listed}
    target_labels = matching_labels(parse.target or "", labels)
    anchor_labels = {label for name in parse.anchors for label in matching_labels(name, labels)}
    return Selection(
        parse,
        listed,
        matches=tuple(item for item in listed if item.label in target_labels),
        anchors=tuple(item for item in listed if item.label in anchor_labels),
    )


def matching_labels(name: str, labels: Collection[str]) -> set[str]:
    """Return the labels that share an ending with `name`, or else the nearest in spelling, or else in head noun."""
    wanted = stems(name)
    stemmed = {label: parts for label in labels if (parts := stems(label))}
    if not wanted or not stemmed:
        return set()
    if same := {label for label, parts in stemmed.items() if _ends_in(parts, wanted) or _ends_in(wanted, parts)}:
        return same
    ratios = {label: fuzz.ratio("".join(wanted), "".join(parts)) for label, parts in stemmed.items()}
    if (best := max(ratios.values())) > _MIN_RATIO:
        return {label for label, ratio in ratios.items() if ratio == best}
    return {label for label, parts in stemmed.items() if parts[-1] == wanted[-1]}


def _ends_in(phrase: tuple[str, ...], ending: tuple[str, ...]) -> bool:
    return phrase[-len(ending) :] == ending


def _nearest_first(objects: Sequence[SceneObject], to: Sequence[SceneObject]) -> list[SceneObject]:
    if not objects:
        return []
    distances, _ = KDTree([item.center for item in to]).query(np.array([item.center for item in objects]))
    return [objects[row] for row in np.argsort(distances, kind="stable")]
