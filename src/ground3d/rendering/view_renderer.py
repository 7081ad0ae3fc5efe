"""A site with the objects that a command is about: which points are theirs, and how a camera sees them."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ground3d.geometry.arrays import Floats, Indices, Mask, Points
from ground3d.geometry.camera import Camera, project
from ground3d.geometry.objects import ObjectTable, SceneObject
from ground3d.rendering import blend
from ground3d.rendering.discs import sketch_radii
from ground3d.rendering.local_map import LocalMap
from ground3d.rendering.render import SegmentedView, View
from ground3d.rendering.splat import nearest

_CEILING = 2.15  # metres above the floor; nothing higher is drawn, unless it is at a subject's level
_SUPPORT = 0.03  # metres at the bottom of a box, which hold the floor or the shelf that it stands on
_SLACK = 0.01
_SAMPLE = 300  # points of a subject that a camera is framed on and tried on
_NO_WINDOWS = np.empty((0, 5))


class ViewRenderer:
    """Subjects are known by their place in `subjects`."""

    def __init__(self, site: LocalMap, subjects: Sequence[SceneObject], table: ObjectTable) -> None:
        self.site, self.subjects = site, subjects
        discs = site.discs
        self._owner = _owners(discs.xyz, subjects, table)
        top = max(site.floor + _CEILING, *(item.center[2] for item in subjects))
        drawn = (discs.xyz[:, 2] <= top) | (self._owner >= 0)
        self._radii = discs.radii * drawn
        owned = np.flatnonzero(self._owner >= 0)
        own = [owned[self._owner[owned] == subject] for subject in range(len(subjects))]
        random = np.random.default_rng(0)
        samples = [random.choice(rows, min(len(rows), _SAMPLE), replace=False) for rows in own]
        self.points: list[Points] = [discs.xyz[rows].astype(np.float64) for rows in samples]

        scenery = np.flatnonzero(discs.in_sketch & drawn & (self._owner < 0))
        rows = np.concatenate([scenery, *samples])
        thinned = [
            discs.radii[kept] * np.sqrt(len(all_) / max(len(kept), 1)) for kept, all_ in zip(samples, own, strict=True)
        ]
        self._sketch = discs.xyz[rows], np.concatenate([sketch_radii(discs[scenery]), *thinned]).astype(np.float32)
        self._sketch_owner = np.append(self._owner[rows], -1)

    def glimpse(self, camera: Camera) -> tuple[Floats, float]:
        """The share of a small, rough picture that each subject would fill, and the share that would be empty."""
        shape = camera.height, camera.width
        xyz, radii = self._sketch
        spots, kept = blend.flatten(xyz, radii, *_lens(camera), shape, np.empty(len(xyz), bool), _NO_WINDOWS)
        seen = nearest(spots, shape)[1].ravel()
        return self._areas(self._sketch_owner[np.append(kept, -1)[seen]]) / seen.size, float(np.mean(seen < 0))

    def shoot(self, camera: Camera, alone: int | None = None) -> SegmentedView:
        """Walls that hide a subject are cut away. If one subject is shot `alone`, so is all else that hides it."""
        discs, shape = self.site.discs, (camera.height, camera.width)
        clear_of = range(len(self.subjects)) if alone is None else [alone]
        windows = np.array([window for subject in clear_of if (window := self._window(camera, subject))]).reshape(-1, 5)
        removable: Mask = self.site.is_wall & (self._owner < 0) if alone is None else self._owner != alone
        matrix, focal = _lens(camera)
        spots, kept = blend.flatten(discs.xyz, self._radii, matrix, focal, shape, removable, windows)
        image, seen = blend.blend(spots, discs.rgb.take(kept, axis=0), *nearest(spots, shape), focal)
        # Index -1 takes what is appended, which is what the background has.
        depth = np.append(spots[:, 2], np.float32(np.inf)).take(seen)
        rows = np.append(discs.rows[kept], np.int32(-1)).take(seen)
        owner = np.append(self._owner[kept], np.int32(-1)).take(seen)
        return SegmentedView(View(image, seen >= 0, depth, rows, camera), owner, self._areas(owner))

    def _window(self, camera: Camera, subject: int) -> tuple[float, ...]:
        pixels, depths = project(camera, self.points[subject])
        if not len(depths) or depths.min() <= 0:
            return ()
        return *pixels.min(axis=0), *pixels.max(axis=0), depths.min() - 0.05

    def _areas(self, owner: Indices) -> Indices:
        return np.bincount(owner.ravel() + 1, minlength=len(self.subjects) + 1)[1:]


def _lens(camera: Camera) -> tuple[Floats, float]:
    return camera.intrinsic @ camera.world_to_camera[:3], float(camera.intrinsic[0, 0])


def _owners(xyz: Points, subjects: Sequence[SceneObject], table: ObjectTable) -> Indices:
    """A point belongs to the smallest box that holds it: a pillow is no part of its couch."""
    claims = [(item, subject) for subject, item in enumerate(subjects)]
    named, volumes = {item.id for item in subjects}, table.sizes.prod(axis=1)
    for item in subjects:
        inside = np.flatnonzero(item.contains(table.centers) & (volumes < np.prod(item.size) / 3))
        claims += [(table[row], -1) for row in inside[np.argsort(-volumes[inside])][:8] if table[row].id not in named]
    claims.sort(key=lambda claim: np.prod(claim[0].size))
    found = blend.owners(xyz, np.array([_row(item) for item, _ in claims]))
    return np.array([*(subject for _, subject in claims), -1], np.int32)[found]


def _row(item: SceneObject) -> tuple[float, ...]:
    (x, y, z), (length, width, height) = item.center, np.add(item.size, 2 * _SLACK)
    support = (_SUPPORT + _SLACK) * (item.size[2] > 4 * _SUPPORT)
    return x, y, z + support / 2, length / 2, width / 2, (height - support) / 2, np.cos(item.yaw), np.sin(item.yaw)
