"""From a cloud to its table."""

import numpy as np
from scipy.special import expit, softmax

from ground3d.detection.cloud.boxes import fit_box
from ground3d.detection.cloud.naming import Scores, likely_labels
from ground3d.detection.cloud.proposals import choose, find_candidates, kind_densities
from ground3d.detection.cloud.segmentation import segment_cloud
from ground3d.detection.cloud.shapes import shape_fits
from ground3d.detection.cloud.size_priors import UNNAMED
from ground3d.detection.cloud.surface import sample, surface_of
from ground3d.detection.detector import Detector
from ground3d.geometry.arrays import Indices
from ground3d.geometry.box import Box
from ground3d.geometry.cloud import Cloud
from ground3d.geometry.objects import ObjectTable, SceneObject

__all__ = ["UNNAMED", "objects_in_cloud"]

_NEARLY_WHOLE = 0.5  # log odds; a box that is too loose to count as the object may still deserve its name


def objects_in_cloud(cloud: Cloud, detector: Detector | None = None) -> ObjectTable:
    """Objects, then walls, then the floor. The cloud is in metres, with z up to within 15 degrees."""
    cloud = sample(cloud)
    room = segment_cloud(surface_of(cloud))
    chosen = choose(find_candidates(room), room.surface.area)
    things, boxes = [one.rows for one in chosen], [one.box for one in chosen]

    densities = kind_densities(room, things, boxes)
    by_build = [softmax(row + np.log(shape_fits(room, one))) for row, one in zip(densities, chosen, strict=True)]
    labels = map(likely_labels, by_build, expit([one.odds + _NEARLY_WHOLE for one in chosen]).tolist())

    found: list[tuple[Indices, Box, Scores]] = list(zip(things, boxes, labels, strict=True))
    found += [(wall.rows, box, (("wall", 1.0),)) for wall, box in zip(room.walls, room.wall_boxes, strict=True)]
    if len(floor := np.flatnonzero(room.ground.is_floor)):
        found.append((floor, fit_box(room.surface.xyz[floor], room.yaw), (("floor", 1.0),)))
    objects = []
    for number, (rows, box, scores) in enumerate(found):
        red, green, blue = map(round, room.surface.rgb[rows].mean(axis=0).tolist())
        color = None if cloud.rgb is None else (red, green, blue)
        objects.append(SceneObject(id=number, label=scores[0][0], color=color, scores=scores, **vars(box)))
    return ObjectTable(objects)
