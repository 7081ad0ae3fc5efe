"""Proposes objects from a room's segments and wall panels, scores them, and suppresses overlapping ones."""

from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp

from ground3d.detection.cloud.features import Features, load_weights, log_odds
from ground3d.detection.cloud.merge_tree import MergeTree, build_merge_tree
from ground3d.detection.cloud.segmentation import Segmentation
from ground3d.detection.cloud.size_priors import class_log_densities, load_size_priors
from ground3d.detection.cloud.wall_planes import find_panels
from ground3d.geometry.arrays import Floats, Indices
from ground3d.geometry.box import Box
from ground3d.geometry.objects import UNNAMED

_MIN_AREA = 0.04  # square metres
_MIN_HEIGHT = 0.12  # metres; anything lower is a bump in the floor
_PANEL_LOG_ODDS = -1.0
_MIN_LOG_ODDS, _MIN_NESTED_LOG_ODDS = -2.2, -0.5
_MAX_NESTED_SHARE = 0.25  # of an object's area, with the objects inside it


@dataclass(frozen=True, eq=False)
class Proposal:
    """Holds a possible object. Proposals overlap: a seat, its chair and the row of chairs may each be one."""

    rows: Indices  # of the surface
    box: Box
    objectness: float  # the log odds that it is one whole object


def find_proposals(room: Segmentation) -> list[Proposal]:
    tree = build_merge_tree(
        room.leaves, *room.adjacency, lambda features, _: log_odds(features, load_weights()["merge"])
    )
    rows, boxes, features = segment_proposals(room, tree)
    is_foreground = room.is_foreground[room.superpoints.of_point]
    panel_rows = (
        members for wall in room.walls for members in find_panels(wall, room.surface, room.floor, is_foreground)
    )
    return [
        *map(Proposal, rows, boxes, log_odds(features, load_weights()["objectness"]).tolist()),
        *(Proposal(members, room.object_box(members), _PANEL_LOG_ODDS) for members in panel_rows if len(members)),
    ]


def segment_proposals(room: Segmentation, tree: MergeTree) -> tuple[list[Indices], list[Box], Features]:
    """Return the points, box and features of each segment of the tree that is large enough to be an object."""
    is_foreground = np.append(room.is_foreground, np.ones(len(tree.children), bool))
    clears_floor = (tree.segments.high[:, 2] > _MIN_HEIGHT) | ~room.floor.is_floor.any()
    segments = np.flatnonzero(is_foreground & clears_floor & (tree.segments.area > _MIN_AREA))
    leaf_of_point = tree.spans[room.superpoints.of_point, 0]
    order = np.argsort(leaf_of_point, kind="stable")
    rows: list[Indices] = [
        order[start:end] for start, end in np.searchsorted(leaf_of_point[order], tree.spans[segments])
    ]
    boxes = [room.object_box(members) for members in rows]
    named_classes = np.delete(class_log_densities(room, rows, boxes), load_size_priors().names.index(UNNAMED), axis=1)
    features = {name: values[segments] for name, values in tree.features.items()}
    return rows, boxes, features | {"size prior": logsumexp(named_classes, axis=1)}


def select_proposals(proposals: list[Proposal], area: Floats) -> list[Proposal]:
    """Return the proposals that survive non-maximum suppression, the likeliest first.

    Two of them overlap only where one is a small part of the other, like a pillow of its couch.
    """
    selected: list[Proposal] = []
    owner_area = np.full(len(area), np.inf)  # the area of the smallest selected object that has each point
    likely = (one for one in proposals if one.objectness > _MIN_LOG_ODDS)
    for proposal in sorted(likely, key=lambda one: -one.objectness):
        areas, owner_areas = area[proposal.rows], owner_area[proposal.rows]
        whole = areas.sum()
        is_nested = areas[np.isfinite(owner_areas)].sum() > whole / 2
        if is_nested and any(_is_duplicate_box(proposal.box, other.box) for other in selected):
            continue
        is_suppressed = areas[owner_areas < whole / _MAX_NESTED_SHARE].sum() > _MAX_NESTED_SHARE * whole
        if not is_suppressed and (not is_nested or proposal.objectness > _MIN_NESTED_LOG_ODDS):
            selected.append(proposal)
            owner_area[proposal.rows] = np.minimum(owner_areas, whole)
    return selected


def _is_duplicate_box(box: Box, other: Box) -> bool:
    """Return whether the two boxes are so alike in size and position that they hold the same object."""
    ratio = np.prod(box.size) / np.prod(other.size)
    return bool(_MAX_NESTED_SHARE < ratio < 1 / _MAX_NESTED_SHARE and other.contains(np.array([box.center]))[0])
