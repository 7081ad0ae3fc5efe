"""What a box does not tell: a table has a top, a chair has a seat below its back, and a door has neither."""

import numpy as np

from ground3d.detection.cloud.floor import LEVEL
from ground3d.detection.cloud.proposals import Candidate
from ground3d.detection.cloud.segmentation import Segmentation
from ground3d.detection.cloud.size_priors import known_kinds
from ground3d.geometry.arrays import Floats

_TOPPED = {"bed", "coffee table", "counter", "desk", "nightstand", "ottoman", "stool", "table"}
_BACKED = {"armchair", "chair", "couch", "office chair", "toilet"}
_SHEETS = {"curtain", "door", "mirror", "monitor", "picture", "shower curtain", "tv", "whiteboard", "window"}
_LAYER = 0.06  # metres to each side
_UNLIKE = 0.1


def shape_fits(room: Segmentation, thing: Candidate) -> Floats:
    """For each known kind, 1 where the thing's level surfaces suit it, and less where they don't."""
    area, height = room.surface.area[thing.rows], room.ground.height[thing.rows]
    level = area * (np.abs(room.surface.normal[thing.rows] @ room.ground.up) > LEVEL)
    heights = np.arange(height.min(), height.max() + _LAYER, _LAYER / 2)
    layers = (np.abs(height - heights[:, None]) < _LAYER) @ level
    cover = layers.max() / (thing.box.size[0] * thing.box.size[1])  # of its footprint, by its largest level layer
    above = area[height > heights[layers.argmax()] + 1.5 * _LAYER].sum() / max(layers.max(), 1e-6)
    fits = {
        **dict.fromkeys(_TOPPED, np.interp(cover, (0.15, 0.45), (_UNLIKE, 1)) * np.interp(above, (0.4, 1), (1, 0.3))),
        **dict.fromkeys(_BACKED, np.interp(cover, (0.05, 0.25), (0.3, 1)) * np.interp(above, (0.1, 0.4), (_UNLIKE, 1))),
        **dict.fromkeys(_SHEETS, np.interp(level.sum() / area.sum(), (0.08, 0.25), (1, _UNLIKE))),
    }
    return np.array([fits.get(kind, 1.0) for kind in known_kinds().names])
