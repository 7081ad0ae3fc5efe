"""Describes how a proposal's points fill its box: a table has a top, a chair has a back, and a door has neither."""

import numpy as np

from ground3d.detection.cloud.features import Features
from ground3d.detection.cloud.floor_segmentation import MIN_LEVEL_COSINE
from ground3d.detection.cloud.proposals import Proposal
from ground3d.detection.cloud.segmentation import Segmentation
from ground3d.geometry.arrays import Floats, yaw_rotation

_MAX_UPRIGHT_COSINE = 0.25
_STEP, _LAYER_STEPS = 0.03, 4  # metres, and how many of them make a level layer
_FACE_DEPTH = 0.07  # metres


def shape_features(room: Segmentation, proposals: list[Proposal]) -> Features:
    """Return the features of each proposal, of which there must be at least one. None depends on the map's yaw."""
    normal = room.surface.normal
    cosines = np.abs(np.einsum("ij,ikj->ik", normal, normal[room.surface.neighbours]))
    roughness = np.sqrt((1 - cosines).clip(0)).mean(axis=1)
    rows = [_describe(room, proposal, roughness) for proposal in proposals]
    return {name: np.array([row[name] for row in rows]) for name in rows[0]}


def _describe(room: Segmentation, proposal: Proposal, roughness: Floats) -> dict[str, float]:
    rows, box, size = proposal.rows, proposal.box, np.array(proposal.box.size)
    area, normal, height = room.surface.area[rows], room.surface.normal[rows], room.floor.height[rows]
    share, vertical_cosine = area / area.sum(), np.abs(normal @ room.floor.up)
    is_level = vertical_cosine > MIN_LEVEL_COSINE
    steps = ((height - height.min()) / _STEP).astype(int)
    layers = np.convolve(np.bincount(steps, area * is_level), np.ones(_LAYER_STEPS))  # by the highest step of each
    cover = layers.max() / (size[0] * size[1])  # of its footprint, by its largest level layer
    local = (room.surface.xyz[rows] - box.center) @ yaw_rotation(box.yaw) / size  # from -0.5 to 0.5
    upper = share * (local[:, 2] > 0.25)
    least_spread, _, most_spread = np.linalg.eigvalsh((normal.T * share) @ normal)
    return {
        "bias": 1.0,
        "level": np.sqrt(share @ is_level),
        "upright": share @ (vertical_cosine < _MAX_UPRIGHT_COSINE),
        "top": min(cover, 1),
        "above top": np.sqrt(share @ (steps > layers.argmax() + 1)) * min(5 * cover, 1),
        "top heavy": share @ local[:, 2],
        "backrest": np.abs(upper @ local[:, :2]).max() / max(upper.sum(), 1e-6),
        "planar": most_spread,
        "round": np.sqrt(max(least_spread, 0)),
        "rough": share @ roughness[rows],
        "on faces": share @ (((0.5 - np.abs(local)) * size).min(axis=1) < _FACE_DEPTH),
        "in wall": share @ room.leaves.in_wall[room.superpoints.of_point[rows]],
        "filled": np.log(area.sum() / (size @ np.roll(size, 1))),
    }
