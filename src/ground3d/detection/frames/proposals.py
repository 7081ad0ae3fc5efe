"""Proposes objects from merged masks and from geometry alike, and describes how much each is like a whole object."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp

from ground3d.detection.box_fit import fit_box
from ground3d.detection.cloud.candidates import find_candidates
from ground3d.detection.cloud.features import Features
from ground3d.detection.cloud.network import load_network
from ground3d.detection.cloud.segmentation import Segmentation
from ground3d.detection.frames.mask_consensus import LiftedMasks
from ground3d.detection.frames.size_priors import class_log_densities
from ground3d.geometry.arrays import Floats, Indices, Mask, yaw_rotation
from ground3d.geometry.box import Box

_MIN_AREA = 0.02  # square metres
_STRAY_PERCENT = 2  # of the points at each face of a box; frames whose poses drift smear a surface
_SUPPORT_IOU = 0.7  # from this on, a mask counts as one of the whole proposal


@dataclass(frozen=True, eq=False)
class Proposals:
    """Holds overlapping sets of superpoints that may be objects. Each field has an entry for every one."""

    members: Mask  # (proposals, superpoints)
    rows: list[Indices]  # of the surface
    boxes: list[Box]
    features: Features

    def __getitem__(self, kept: Indices) -> "Proposals":
        features = {name: values[kept] for name, values in self.features.items()}
        return Proposals(self.members[kept], [self.rows[i] for i in kept], [self.boxes[i] for i in kept], features)


def propose(room: Segmentation, masks: LiftedMasks) -> Proposals:
    """Return what the masks agree on and what geometry alone suggests, each judged by both kinds of evidence."""
    superpoints, area = room.superpoints, masks.area
    geometric = find_candidates(room, load_network())
    shares = [np.bincount(superpoints.of_point[one.rows], superpoints.share[one.rows], len(area)) for one in geometric]
    from_geometry, from_masks = np.reshape(shares, (-1, len(area))) > 0.5, masks.merged_across_views()
    sets = np.unique(np.concatenate([from_masks, from_geometry]), axis=0)
    sets = sets[(sets @ area > _MIN_AREA) & (masks.area_in_view(sets).max(axis=1) > 0)]
    rows: list[Indices] = [np.flatnonzero(members[superpoints.of_point]) for members in sets]
    boxes = [_box_without_strays(room, members) for members in rows]
    if not rows:
        return Proposals(sets, rows, boxes, {})
    as_geometric = set_iou(sets, from_geometry, area) ** 2 * [one.objectness for one in geometric]
    features = {"always": np.ones(len(sets)), "geometric": as_geometric.max(axis=1, initial=0)}
    return Proposals(
        sets, rows, boxes, features | _view_features(sets, masks) | _shape_features(room, sets, rows, boxes)
    )


def set_iou(sets: Mask, others: Mask, area: Floats) -> Floats:
    """Return (sets, others): the IoU of their surfaces."""
    shared = (sets * area) @ others.T
    return np.asarray(shared / ((sets @ area)[:, None] + others @ area - shared + 1e-9))


def detector_votes(sets: Mask, masks: LiftedMasks) -> list[dict[str, float]]:
    """Return, for each set, the 2D detector's mean score for each label over the frames that show it."""
    iou, weights = masks.iou_with_masks(sets), masks.view_weights(sets)
    support = iou**2 * masks.detector_score
    is_best = (support >= masks.best_in_each_frame(support)[:, masks.frame]) & (support > 0)
    votes: list[Counter[str]] = [Counter() for _ in sets]
    for row, mask in np.argwhere(is_best & (iou > 0.5)):
        votes[row].update({label: score * weights[row, masks.frame[mask]] for label, score in masks.labels[mask]})
    return [dict(each) for each in votes]


def _box_without_strays(room: Segmentation, rows: Indices) -> Box:
    points = room.surface.xyz[rows]
    local = points @ yaw_rotation(fit_box(points, room.yaw, margin=0, trim_percent=_STRAY_PERCENT).yaw)
    low, high = np.percentile(local, (_STRAY_PERCENT, 100 - _STRAY_PERCENT), axis=0)
    kept = rows[((local >= low) & (local <= high)).all(axis=1)]
    return room.object_box(kept if len(kept) else rows)


def _view_features(sets: Mask, masks: LiftedMasks) -> Features:
    iou, weights = masks.iou_with_masks(sets), masks.view_weights(sets)
    best = masks.best_in_each_frame(iou)
    return {
        "agreement": (best * weights).sum(axis=1),
        "supporting views": np.log1p(((best > _SUPPORT_IOU) & (weights > 0)).sum(axis=1)),
        "detected": (masks.best_in_each_frame(iou * (masks.detector_score > 0)) * weights).sum(axis=1),
    }


def _shape_features(room: Segmentation, sets: Mask, rows: list[Indices], boxes: list[Box]) -> Features:
    pairs, (length, curvature, _) = room.superpoints.pairs, room.superpoints.boundaries.T
    is_cut, area = sets[:, pairs[:, 0]] != sets[:, pairs[:, 1]], sets @ room.superpoints.area
    sides = np.array([box.size for box in boxes])
    return {
        "size prior": logsumexp(class_log_densities(room, rows, boxes), axis=1).clip(-12),
        "area": np.log(area),
        "area squared": np.log(area) ** 2,
        "filled": np.log(area / (sides * np.roll(sides, 1, axis=1)).sum(axis=1)),
        "bare wall": (sets & ~room.is_foreground) @ room.superpoints.area / area,
        "attached": np.log1p(is_cut @ (length * room.is_foreground[pairs].all(axis=1)) / np.sqrt(area)),
        "creased": (is_cut @ curvature + 0.02) / (is_cut @ length + 0.1),
    }
