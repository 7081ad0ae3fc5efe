"""Renders a local map with solid surfaces, and tells which pixels show the objects that a command is about."""

from collections.abc import Sequence

import numpy as np

from ground3d.geometry.arrays import Floats, Indices, Mask, Points
from ground3d.geometry.camera import Camera, project
from ground3d.geometry.compiling import compiled
from ground3d.rendering.local_map import PREVIEW_RADIUS, LocalMap
from ground3d.rendering.render import SegmentedView, View
from ground3d.rendering.splat import blend, project_discs, z_buffer
from ground3d.world.objects import ObjectTable, SceneObject

_NEAR = 0.15  # metres; a nearer disc would fill the picture
_MIN_RADIUS = 0.75  # pixels
_CEILING = 2.15  # metres above the floor; nothing higher is drawn, unless it is at a subject's level
_SUPPORT = 0.03  # metres at the bottom of a box, which hold the floor or the shelf that it stands on
_BOX_MARGIN = 0.01
_MAX_SAMPLE = 300  # points of a subject that a camera is framed on and previewed with


class ViewRenderer:
    """Renders views of some objects, its `subjects`, which are known by their index. `points` samples each of them."""

    def __init__(self, local_map: LocalMap, subjects: Sequence[SceneObject], table: ObjectTable) -> None:
        self.local_map, self.subjects = local_map, subjects
        discs = local_map.discs
        self._owner = _owning_subjects(discs.xyz, subjects, table)
        top = max(local_map.floor + _CEILING, *(item.center[2] for item in subjects))
        self._is_drawn = (discs.xyz[:, 2] <= top) | (self._owner >= 0)

        owned = np.flatnonzero(self._owner >= 0)
        by_subject = [owned[self._owner[owned] == subject] for subject in range(len(subjects))]
        random = np.random.default_rng(0)
        samples = [random.choice(rows, min(len(rows), _MAX_SAMPLE), replace=False) for rows in by_subject]
        self.points: list[Points] = [discs.xyz[rows].astype(np.float64) for rows in samples]

        # A preview has fewer discs, so they grow to close the gaps.
        scenery = np.flatnonzero(discs.in_preview & self._is_drawn & (self._owner < 0))
        radii = [np.maximum(discs.radii[scenery], np.float32(PREVIEW_RADIUS))]
        for sample, rows in zip(samples, by_subject, strict=True):
            radii.append(discs.radii[sample] * np.sqrt(len(rows) / max(len(sample), 1)))
        rows = np.concatenate([scenery, *samples])
        self._preview_xyz, self._preview_radii = discs.xyz[rows], np.concatenate(radii).astype(np.float32)
        self._preview_owner = self._owner[rows]

    def preview(self, camera: Camera) -> tuple[Floats, float]:
        """Return the share of a quick, rough picture that each subject fills, and the share that is empty."""
        discs, rows = _project(camera, self._preview_xyz, self._preview_radii)
        _, nearest = z_buffer(discs, (camera.height, camera.width))
        owner = np.append(self._preview_owner[rows], -1).take(nearest)
        return self._areas(owner) / nearest.size, float(np.mean(nearest < 0))

    def render_view(self, camera: Camera, alone: int | None = None) -> SegmentedView:
        """Render a view without the walls that hide a subject, or without anything that hides the subject `alone`."""
        surface = self.local_map.discs
        unhidden = range(len(self.subjects)) if alone is None else [alone]
        is_removable = self.local_map.is_wall & (self._owner < 0) if alone is None else self._owner != alone
        discs, rows = _project(camera, surface.xyz, surface.radii)
        kept = self._is_drawn.take(rows) & ~self._occluders(camera, discs, is_removable.take(rows), unhidden)
        discs, rows = discs.compress(kept, axis=0), rows.compress(kept)

        front, nearest = z_buffer(discs, (camera.height, camera.width))
        image, seen = blend(discs, surface.rgb.take(rows, axis=0), front, nearest, float(camera.intrinsic[0, 0]))
        # Background pixels have the index -1, so their value is appended as the last entry.
        depth = np.append(discs[:, 2], np.float32(np.inf)).take(seen)
        point_index = np.append(surface.point_index.take(rows), np.int32(-1)).take(seen)
        owner = np.append(self._owner.take(rows), np.int32(-1)).take(seen)
        return SegmentedView(View(image, seen >= 0, depth, point_index, camera), owner, self._areas(owner))

    def _occluders(self, camera: Camera, discs: Floats, is_removable: Mask, subjects: Sequence[int]) -> Mask:
        """Return which removable discs lie in front of one of `subjects` that is wholly ahead of the camera."""
        occludes, rows = np.zeros(len(discs), bool), np.flatnonzero(is_removable)
        u, v, depth, radius = np.ascontiguousarray(discs.take(rows, axis=0).T, np.float64)
        for subject in subjects:
            pixels, depths = project(camera, self.points[subject])
            if len(depths) and depths.min() > 0:
                (left, top), (right, bottom) = pixels.min(axis=0), pixels.max(axis=0)
                overlaps = (left - radius < u) & (u < right + radius) & (top - radius < v) & (v < bottom + radius)
                occludes[rows[overlaps & (depth < depths.min() - 0.05)]] = True
        return occludes

    def _areas(self, owner: Indices) -> Indices:
        return np.bincount(owner.ravel() + 1, minlength=len(self.subjects) + 1)[1:]


def _project(camera: Camera, xyz: Points, radii: Floats) -> tuple[Floats, Indices]:
    radii_at_1m = np.multiply(radii, camera.intrinsic[0, 0], dtype=np.float64)
    discs, rows = project_discs(xyz, camera.projection, (camera.height, camera.width), _MIN_RADIUS, radii_at_1m, _NEAR)
    return discs.astype(np.float32), rows


def _owning_subjects(xyz: Points, subjects: Sequence[SceneObject], table: ObjectTable) -> Indices:
    """Return each point's subject, or -1. The smallest box that holds a point owns it: a pillow is not its couch."""
    boxes = [(item, subject) for subject, item in enumerate(subjects)]
    ids, volumes = {item.id for item in subjects}, table.sizes.prod(axis=1)
    for item in subjects:
        inside = np.flatnonzero(item.contains(table.centers) & (volumes < np.prod(item.size) / 3))
        boxes += [(table[row], -1) for row in inside[np.argsort(-volumes[inside])][:8] if table[row].id not in ids]
    boxes.sort(key=lambda pair: np.prod(pair[0].size))
    box_index = _first_containing_box(xyz, np.array([_box_row(item) for item, _ in boxes]))
    return np.array([*(subject for _, subject in boxes), -1], np.int32)[box_index]


def _box_row(item: SceneObject) -> tuple[float, ...]:
    """Return the centre, the half size, and the yaw's cosine and sine of a box, less the surface that it stands on."""
    (x, y, z), (length, width, height) = item.center, np.add(item.size, 2 * _BOX_MARGIN)
    support = (_SUPPORT + _BOX_MARGIN) * (item.size[2] > 4 * _SUPPORT)
    return x, y, z + support / 2, length / 2, width / 2, (height - support) / 2, np.cos(item.yaw), np.sin(item.yaw)


@compiled
def _first_containing_box(xyz: Points, boxes: Floats) -> Indices:
    found = np.full(len(xyz), -1, np.int32)
    for box in range(len(boxes) - 1, -1, -1):
        cx, cy, cz, half_x, half_y, half_z, cos, sin = boxes[box]
        for row in range(len(xyz)):
            x, y, z = xyz[row, 0] - cx, xyz[row, 1] - cy, xyz[row, 2] - cz
            inside = (abs(x * cos + y * sin) <= half_x) & (abs(y * cos - x * sin) <= half_y) & (abs(z) <= half_z)
            found[row] = box if inside else found[row]
    return found
