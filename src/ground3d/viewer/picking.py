"""Finds the point and the object that a click's ray meets."""

from dataclasses import dataclass
from math import prod

import numpy as np

from ground3d.geometry.arrays import Floats, Points
from ground3d.world.objects import ObjectTable, SceneObject

_TOLERANCE = 0.008  # radians around the ray, or a few pixels
_MARGIN = 0.05  # metres around a box


@dataclass(frozen=True)
class Ray:
    """Holds where a ray starts, and its direction as a unit vector."""

    origin: Floats
    direction: Floats

    def distances(self, points: Points) -> tuple[Floats, Floats]:
        """Return how far along the ray each point lies, and how far from it."""
        offsets = points - self.origin
        along = offsets @ self.direction
        return along, np.sqrt(np.maximum(np.einsum("ij,ij->i", offsets, offsets) - along**2, 0))

    def first_point(self, points: Points) -> Floats | None:
        along, aside = self.distances(points)
        rows = np.flatnonzero(aside < _TOLERANCE * along)
        return np.array(points[rows[along[rows].argmin()]], float) if len(rows) else None

    def at_height(self, z: float) -> Floats | None:
        """Return where the ray meets a level plane, or None if it points away from it."""
        rise = z - self.origin[2]
        return self.origin + self.direction * rise / self.direction[2] if rise * self.direction[2] > 0 else None


def object_at(ray: Ray, points: Points, objects: ObjectTable) -> SceneObject | None:
    """Return the smallest box around the first point that the ray meets, or else the smallest that it passes through.

    The nearest box would mostly be a wall's or the floor's.
    """
    along, aside = ray.distances(objects.centers)
    reach = np.linalg.norm(objects.sizes, axis=1) / 2 + 2 * _MARGIN
    near = sorted(
        np.flatnonzero(aside < reach + _TOLERANCE * along).tolist(), key=lambda row: prod(objects.sizes[row] + 0.3)
    )
    if (point := ray.first_point(points)) is not None:
        for row in near:
            if objects[row].contains(point[None], _MARGIN)[0]:
                return objects[row]
    for row in near:
        steps = np.linspace(along[row] - reach[row], along[row] + reach[row], 400).clip(0)
        if objects[row].contains(ray.origin + steps[:, None] * ray.direction, _MARGIN).any():
            return objects[row]
    return None
