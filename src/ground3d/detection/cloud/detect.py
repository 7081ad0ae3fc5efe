"""Turns a point cloud into a table of objects: segment it, propose objects, classify them, and select among them."""

from dataclasses import replace

from ground3d.detection.cloud.candidates import find_candidates
from ground3d.detection.cloud.features import Weights
from ground3d.detection.cloud.segmentation import segment_cloud
from ground3d.detection.cloud.selection import load_selection_weights, select_objects
from ground3d.detection.cloud.surface import estimate_surface
from ground3d.geometry.cloud import Cloud
from ground3d.geometry.color import dominant_colors
from ground3d.world.objects import ObjectTable, SceneObject


def objects_in_cloud(cloud: Cloud, weights: dict[str, Weights] | None = None) -> ObjectTable:
    """Return the cloud's objects, then its walls, then its floor. It must be in metres, z up to within 15 degrees.

    `weights` replace those in selection_weights.json.
    """
    room = segment_cloud(estimate_surface(cloud))
    candidates = find_candidates(room, has_color=cloud.rgb is not None)
    selected = select_objects(candidates, weights or load_selection_weights()) if candidates else []

    found = [(proposal.rows, proposal.box, scores) for proposal, scores in selected]
    found += [(wall.rows, box, (("wall", 1.0),)) for wall, box in zip(room.walls, room.wall_boxes, strict=True)]
    if len(floor_rows := room.floor.rows):
        found.append((floor_rows, room.box_around(floor_rows), (("floor", 1.0),)))
    objects = []
    for object_id, (rows, box, scores) in enumerate(found):
        color, second_color = (None, None) if cloud.rgb is None else dominant_colors(room.surface.rgb[rows])
        named = SceneObject(id=object_id, detected_label=scores[0][0], scores=scores, **vars(box))
        objects.append(replace(named, color=color, second_color=second_color))
    return ObjectTable(objects)
