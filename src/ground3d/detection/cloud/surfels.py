"""The compiled renderer of a surface: each point is a disc that lies in it, so edges stay thin and straight."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from ground3d.detection.cloud.surface import Surface, sums
from ground3d.geometry.arrays import Floats, Points, transform
from ground3d.geometry.camera import Camera
from ground3d.geometry.cloud import Cloud
from ground3d.rendering.render import by_height
from ground3d.rendering.splat import compiled

_GRAIN = 0.01  # metres; finer than a view shows
_NEIGHBOUR = 6
_REACH, _WIDEST = 0.9, 0.09  # of the distance to that neighbour, and in metres
_THICKNESS = 0.05  # discs this near behind the first are blended with it


@dataclass(frozen=True, eq=False)
class Surfels:
    xyz: Points
    normal: Points
    radius: Floats
    rgb: Floats

    def seen_by(self, camera: Camera, near: float) -> tuple[Floats, Floats]:
        """Colours, and depths, which are infinite where nothing is drawn."""
        local, focal = transform(camera.world_to_camera, self.xyz), float(camera.intrinsic[0, 0])
        reach = local[:, 2] * max(camera.width, camera.height) / 2 / focal + _WIDEST
        rows = np.flatnonzero((local[:, 2] > near) & (np.abs(local[:, 0]) < reach) & (np.abs(local[:, 1]) < reach))
        normals = self.normal[rows] @ camera.world_to_camera[:3, :3].T
        return _draw(local[rows], normals, self.radius[rows], self.rgb[rows], focal, camera.width, camera.height)


def surfels_of(cloud: Cloud, surface: Surface) -> Surfels:
    """The cloud's own points, which may be finer than the surface, with the surface's normals. Strays are left out."""
    cell = np.asarray(KDTree(surface.xyz).query(cloud.xyz, distance_upper_bound=_WIDEST, workers=-1)[1])
    rows = np.flatnonzero(cell < len(surface))
    keys = ((cloud.xyz[rows] - surface.xyz.min(axis=0) + 1) / _GRAIN).astype(np.int64) @ (1 << 42, 1 << 21, 1)
    _, first, grain, counts = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
    xyz, normal = sums(cloud.xyz[rows], grain) / counts[:, None], surface.normal[cell[rows[first]]]
    rgb = sums((by_height(cloud) if cloud.rgb is None else cloud.rgb)[rows], grain) / counts[:, None]
    gaps = KDTree(xyz).query(xyz, k=[_NEIGHBOUR + 1], workers=-1)[0]
    return Surfels(xyz, normal, np.minimum(_REACH * np.ravel(gaps), _WIDEST), rgb)


@compiled
def _draw(
    centres: Points, normals: Points, radii: Floats, values: Floats, focal: float, width: int, height: int
) -> tuple[Floats, Floats]:
    """The blend of the discs' `values` at each pixel, and its depth or infinity. Discs are in the camera's frame."""
    depth = np.full((height, width), np.inf, np.float32)
    sums = np.zeros((height, width, values.shape[1] + 1), np.float32)
    middle_u, middle_v = (width - 1) / 2, (height - 1) / 2
    for blending in (False, True):
        for row in range(len(centres)):
            x, y, z = centres[row, 0], centres[row, 1], centres[row, 2]
            nx, ny, nz = normals[row, 0], normals[row, 1], normals[row, 2]
            u, v = middle_u + focal * x / z, middle_v + focal * y / z
            reach, hidden_by = 1.2 * focal * radii[row] / z, z - radii[row] - _THICKNESS * blending
            for line in range(max(int(v - reach) + 1, 0), min(int(v + reach) + 1, height)):
                for column in range(max(int(u - reach) + 1, 0), min(int(u + reach) + 1, width)):
                    if depth[line, column] < hidden_by:
                        continue
                    ray_x, ray_y = (column - middle_u) / focal, (line - middle_v) / focal
                    hit = (nx * x + ny * y + nz * z) / (nx * ray_x + ny * ray_y + nz)
                    off = ((hit * ray_x - x) ** 2 + (hit * ray_y - y) ** 2 + (hit - z) ** 2) / radii[row] ** 2
                    if not off < 1:
                        continue
                    if not blending:
                        depth[line, column] = min(depth[line, column], hit)
                    elif hit < depth[line, column] + _THICKNESS:
                        weight = (1 - off) ** 3 + 1e-6
                        sums[line, column, -1] += weight
                        for channel in range(values.shape[1]):
                            sums[line, column, channel] += weight * values[row, channel]
    return sums[:, :, :-1] / (sums[:, :, -1:] + np.float32(1e-12)), depth
