"""Turns a point cloud into a table of objects: segment it, propose objects, select among them, and classify them."""

import numpy as np

from ground3d.detection.cloud.classification import classify
from ground3d.detection.cloud.proposals import find_proposals, select_proposals
from ground3d.detection.cloud.segmentation import segment_cloud
from ground3d.detection.cloud.surface import estimate_surface
from ground3d.geometry.cloud import Cloud
from ground3d.geometry.objects import ObjectTable, SceneObject


def objects_in_cloud(cloud: Cloud) -> ObjectTable:
    """Return the cloud's objects, then its walls, then its floor. It must be in metres, z up to within 15 degrees."""
    room = segment_cloud(estimate_surface(cloud))
    proposals = select_proposals(find_proposals(room), room.surface.area)

    found = [(one.rows, one.box, scores) for one, scores in zip(proposals, classify(room, proposals), strict=True)]
    found += [(wall.rows, box, (("wall", 1.0),)) for wall, box in zip(room.walls, room.wall_boxes, strict=True)]
    if len(floor_rows := np.flatnonzero(room.floor.is_floor)):
        found.append((floor_rows, room.box_around(floor_rows), (("floor", 1.0),)))
    objects = []
    for object_id, (rows, box, scores) in enumerate(found):
        red, green, blue = map(round, room.surface.rgb[rows].mean(axis=0).tolist())
        color = None if cloud.rgb is None else (red, green, blue)
        objects.append(SceneObject(id=object_id, label=scores[0][0], color=color, scores=scores, **vars(box)))
    return ObjectTable(objects)
