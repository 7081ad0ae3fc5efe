"""The parts of a room that may be objects, and the choice among them."""

from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp

from ground3d.detection.cloud.features import Cues, fitted, log_odds
from ground3d.detection.cloud.merge_tree import Tree, grow
from ground3d.detection.cloud.segmentation import Segmentation
from ground3d.detection.cloud.size_priors import UNNAMED, builds_of, known_kinds
from ground3d.detection.cloud.wall_fixtures import panels
from ground3d.geometry.arrays import Floats, Indices
from ground3d.geometry.box import Box

_LEAST_AREA = 0.04  # square metres
_LEAST_HEIGHT = 0.12  # metres; anything lower is a bump in the floor
_PANEL_ODDS = -1.0
_LEAST_ODDS, _LEAST_ODDS_INSIDE = -2.2, -0.5
_MOST_SHARED = 0.25  # of an object's area, with the objects inside it


@dataclass(frozen=True, eq=False)
class Candidate:
    """Candidates overlap: a seat, its chair and the row of chairs may each be one."""

    rows: Indices  # of the surface
    box: Box
    odds: float  # the log odds that it is one whole object


def find_candidates(room: Segmentation) -> list[Candidate]:
    tree = grow(room.pieces, *room.links, lambda cues, _: log_odds(cues, fitted()["join"]))
    rows, boxes, cues = sizeable_parts(room, tree)
    is_loose = room.is_loose[room.patches.of_point]
    flat = (held for wall in room.walls for held in panels(wall, room.surface, room.ground, is_loose))
    return [
        *map(Candidate, rows, boxes, log_odds(cues, fitted()["whole"]).tolist()),
        *(Candidate(held, room.box(held), _PANEL_ODDS) for held in flat if len(held)),
    ]


def sizeable_parts(room: Segmentation, tree: Tree) -> tuple[list[Indices], list[Box], Cues]:
    """The rows, box and cues of each part of the tree that could be an object at all."""
    is_loose = np.append(room.is_loose, np.ones(len(tree.halves), bool))
    clears_floor = (tree.parts.high[:, 2] > _LEAST_HEIGHT) | ~room.ground.is_floor.any()
    parts = np.flatnonzero(is_loose & clears_floor & (tree.parts.area > _LEAST_AREA))
    places = tree.spans[room.patches.of_point, 0]
    order = np.argsort(places, kind="stable")
    rows: list[Indices] = [order[start:end] for start, end in np.searchsorted(places[order], tree.spans[parts])]
    boxes = [room.box(held) for held in rows]
    named_kinds = np.delete(kind_densities(room, rows, boxes), known_kinds().names.index(UNNAMED), axis=1)
    cues = {name: values[parts] for name, values in tree.cues.items()}
    return rows, boxes, cues | {"familiar": logsumexp(named_kinds, axis=1)}


def kind_densities(room: Segmentation, rows: list[Indices], boxes: list[Box]) -> Floats:
    tops = np.array([room.ground.height[held].max() for held in rows])
    return known_kinds().log_densities(builds_of(boxes, tops, room.wall_boxes))


def choose(candidates: list[Candidate], area: Floats) -> list[Candidate]:
    """The likeliest first. Two overlap only where one is a small part of the other, like a pillow of its couch."""
    chosen: list[Candidate] = []
    holder = np.full(len(area), np.inf)  # the area of the smallest chosen object that has each point
    for candidate in sorted((one for one in candidates if one.odds > _LEAST_ODDS), key=lambda one: -one.odds):
        areas, holders = area[candidate.rows], holder[candidate.rows]
        whole = areas.sum()
        is_inside = areas[np.isfinite(holders)].sum() > whole / 2
        if is_inside and any(_is_bulk_of(candidate.box, other.box) for other in chosen):
            continue
        has_rival = areas[holders < whole / _MOST_SHARED].sum() > _MOST_SHARED * whole
        if not has_rival and (not is_inside or candidate.odds > _LEAST_ODDS_INSIDE):
            chosen.append(candidate)
            holder[candidate.rows] = np.minimum(holders, whole)
    return chosen


def _is_bulk_of(part: Box, whole: Box) -> bool:
    """Its box would be a second one around the same object."""
    ratio = np.prod(part.size) / np.prod(whole.size)
    return bool(_MOST_SHARED < ratio < 1 / _MOST_SHARED and whole.contains(np.array([part.center]))[0])
