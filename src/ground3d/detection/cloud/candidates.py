"""Gathers what is known of each likely proposal before any is chosen: its shape, its labels and its rivals."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from ground3d.detection.cloud.features import Features
from ground3d.detection.cloud.overlaps import Overlaps, find_overlaps, suppress
from ground3d.detection.cloud.proposals import Proposal, find_proposals
from ground3d.detection.cloud.segmentation import Segmentation
from ground3d.detection.cloud.shape_features import shape_features
from ground3d.detection.label_context import revise_by_context
from ground3d.detection.label_prior import above_floor, classify_boxes
from ground3d.geometry.arrays import Floats
from ground3d.geometry.box_array import BoxArray

_MIN_LOG_ODDS = -5.0
_MIN_NEIGHBOUR_OBJECTNESS = 0.15


@dataclass(frozen=True, eq=False)
class Candidates:
    """Holds one or more proposals, and a row for each in the other fields."""

    proposals: list[Proposal]
    boxes: BoxArray  # with the floor at zero
    overlaps: Overlaps
    shape: Features
    label_prior: Floats  # (proposals, labels): log-probabilities from the box, its colour and its neighbours


def find_candidates(room: Segmentation, has_color: bool) -> Candidates | None:
    """Return the room's candidates, or None if it has none."""
    proposals = [one for one in find_proposals(room) if one.objectness > _MIN_LOG_ODDS]
    if not proposals:
        return None
    boxes = above_floor([one.box for one in proposals], 0)
    overlaps = find_overlaps(room, proposals, boxes)
    # A map's floor may slope, so each box has the floor that is under its own points.
    floor = room.surface.xyz[:, 2] - room.floor.height
    floors = np.array([floor[one.rows].mean() for one in proposals])
    boxes = replace(boxes, bottom=boxes.bottom - floors, top=boxes.top - floors)
    walls = above_floor(room.wall_boxes, 0)  # only their plan is read
    rgb = np.array([room.surface.rgb[one.rows].mean(axis=0) if has_color else [np.nan] * 3 for one in proposals])

    objectness = expit([one.objectness for one in proposals])
    is_same_kind = np.ones(len(overlaps.first), bool)
    likely = np.array(list(suppress(overlaps, objectness, objectness, is_same_kind, _MIN_NEIGHBOUR_OBJECTNESS)), int)
    first = classify_boxes(boxes, boxes[likely], walls, rgb)
    label_prior = revise_by_context(first, boxes, boxes[likely], np.exp(first[likely]) * objectness[likely, None])
    return Candidates(proposals, boxes, overlaps, shape_features(room, proposals), label_prior)
