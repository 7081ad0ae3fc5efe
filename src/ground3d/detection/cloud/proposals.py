"""Proposes objects from a room's segments and wall panels, and gives each a first score."""

from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp

from ground3d.detection.cloud.features import Features, load_weights, log_odds
from ground3d.detection.cloud.merge_tree import MergeTree, build_merge_tree
from ground3d.detection.cloud.segmentation import Segmentation
from ground3d.detection.cloud.size_priors import class_log_densities, load_size_priors
from ground3d.detection.cloud.wall_planes import find_panels
from ground3d.geometry.arrays import Indices
from ground3d.geometry.box import Box
from ground3d.world.objects import UNNAMED

_MIN_AREA = 0.04  # square metres
_MIN_HEIGHT = 0.12  # metres; anything lower is a bump in the floor
_PANEL_LOG_ODDS = -1.0


@dataclass(frozen=True, eq=False)
class Proposal:
    """Holds a possible object. Proposals overlap: a seat, its chair and the row of chairs may each be one."""

    rows: Indices  # of the surface
    box: Box
    objectness: float  # the log odds that it is one whole object
    is_panel: bool = False  # it is a rectangle in a wall, and its objectness is only a guess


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
        *(Proposal(panel, room.object_box(panel), _PANEL_LOG_ODDS, True) for panel in panel_rows if len(panel)),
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
