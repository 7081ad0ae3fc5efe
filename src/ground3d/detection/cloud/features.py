"""What speaks for two parts being one object, and for a part being a whole object. weights.json weighs each cue."""

import json
from functools import cache
from importlib.resources import files
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ground3d.detection.cloud.segments import Parts
from ground3d.geometry.arrays import Floats, Mask

Cues: TypeAlias = dict[str, NDArray[Any]]
Weights: TypeAlias = dict[str, float]

_LEAST_TOP = 0.25  # square metres of level surface, for things to rest on
_RESTING = 0.08  # metres


@cache
def fitted() -> dict[str, Weights]:
    """Under "join" and "whole", as scripts/fit_cloud_weights.py wrote them."""
    return dict(json.loads((files(__package__) / "weights.json").read_bytes()))


def log_odds(cues: Cues, weights: Weights) -> Floats:
    return np.asarray(sum(weight * cues[name] for name, weight in weights.items()))


def join_cues(small: Parts, large: Parts, seams: Floats) -> Cues:
    """A row of `seams` has the length along which two parts touch, and that times their bend and their contrast."""
    both = small.joined(large)
    length, bend, contrast = seams[:, 0], seams[:, 1] / seams[:, 0], seams[:, 2] / seams[:, 0]
    shared = (np.minimum(small.high, large.high) - np.maximum(small.low, large.low)).clip(0)
    heights = [(part.high - part.low)[:, 2] for part in (small, large, both)]
    return {
        "always": np.ones(len(both)),
        "seam": np.log(length / np.sqrt(small.area)),
        "bend": bend,
        "contrast": np.sqrt(contrast),
        "colour": np.sqrt(np.linalg.norm(small.shade - large.shade, axis=1)),
        "spreads": np.log(both.footprint / np.maximum(small.footprint, large.footprint)),
        "rises": np.log(heights[2] / np.maximum(heights[0], heights[1])),
        "stacked": shared[:, 0] * shared[:, 1] / np.minimum(small.footprint, large.footprint),
        "abreast": shared[:, 2] / heights[2],
        "resting": _rests(small, large) | _rests(large, small),
        "under a top": _hangs(small, large) | _hangs(large, small),
        "smaller": np.log(small.area),
        "larger": np.log(large.area),
        "long": np.log(both.breadths[0]).clip(0),
        "tall": (heights[2] - 1).clip(0),
        "standing": _stands(small) & _stands(large),
        "off wall": np.abs(small.in_wall - large.in_wall),
        "in wall": small.in_wall * large.in_wall,
    }


def whole_cues(parts: Parts, formed: Floats, absorbed: Floats, seam: Floats) -> Cues:
    """`formed` and `absorbed` are the log odds of the join that made a part, and of the one that ended it."""
    size, (length, width) = np.log(parts.area), np.log(parts.breadths)
    bottom, top = parts.low[:, 2], parts.high[:, 2]
    height, free = np.log(top - bottom), 1 - parts.in_wall
    return {
        "always": np.ones(len(parts)),
        "formed": formed.clip(-3, 2),
        "absorbed": absorbed.clip(-3, 2),
        "size": size,
        "size squared": size**2,
        "length": length,
        "long": length.clip(0),
        "width": np.minimum(width, -0.7) * free,
        "height": np.minimum(height, -0.7),
        "tall": height.clip(0),
        "upright in wall": np.minimum(height, 0.7) * parts.in_wall,
        "broad in wall": np.minimum(length, -0.3) * parts.in_wall,
        "filled": size - np.logaddexp(length + height, length + width),
        "standing": _stands(parts),
        "overhead": (bottom - 1.2).clip(0, 1),
        "level": np.sqrt(parts.level),
        "mottled": np.sqrt(parts.mottling),
        "in wall": parts.in_wall,
        "stands out": parts.stands_out,
        "indoors": parts.indoors,
        "attached": np.log1p(5 * seam / np.sqrt(parts.area)),
        "against wall": np.log1p(5 * parts.wall_seam / np.sqrt(parts.area)),
    }


def _stands(parts: Parts) -> Mask:
    return (parts.low[:, 2] < 0.2) & (parts.high[:, 2] > 0.4)


def _rests(upper: Parts, lower: Parts) -> Mask:
    area, height = lower.top.T
    on_it = (upper.low[:, 2] > height - _RESTING) & (upper.high[:, 2] > height + _RESTING)
    return np.asarray((area > _LEAST_TOP) & on_it)


def _hangs(lower: Parts, upper: Parts) -> Mask:
    area, height = upper.top.T
    return np.asarray((area > _LEAST_TOP / 2) & (np.abs(lower.high[:, 2] - height) < _RESTING))
