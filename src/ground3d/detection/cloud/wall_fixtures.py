"""What a wall holds: things that differ from it in colour or lie behind its plane, and its openings."""

from collections.abc import Iterator

import numpy as np
from scipy import ndimage

from ground3d.detection.cloud.floor import Ground
from ground3d.detection.cloud.superpoints import Patches
from ground3d.detection.cloud.surface import Surface
from ground3d.detection.cloud.wall_planes import Wall
from ground3d.geometry.arrays import Floats, Indices, Mask

_FLUSH = 0.08  # metres from the plane
_DEEPEST_RECESS = 0.4
_OVERHANG = 0.3  # past each end
_CLEARLY = 3.0  # times the usual difference between two bits of one wall
_SAME_PAINT, _SAME_PLANE = (0.06, 0.25), (0.02, 0.08)  # the least and the most that may be
_CELL = 0.1
_LEAST_SIDE, _LONGEST_SIDE = 0.5, 3.5  # of a panel
_LEAF = 0.6, 1.2  # the widths of doors
_AROUND = np.ones((3, 3), bool)


def wall_patches(wall: Wall, surface: Surface, patches: Patches) -> Floats:
    """For each patch in the wall, how far it stands out: under 1, it is the bare wall. Zero for other patches."""
    along, out = wall.local(surface.xyz)
    beside = (along > along[wall.rows].min() - _OVERHANG) & (along < along[wall.rows].max() + _OVERHANG)
    within, depth = patches.means(np.column_stack([beside & (out < _FLUSH) & (out > -_DEEPEST_RECESS), out])).T
    own = patches.of_point[wall.rows]
    tint = np.linalg.norm(patches.shade - np.median(patches.shade[own], axis=0), axis=1)
    relief = np.abs(depth - np.median(depth[own]))
    # On a clean wall a fainter difference tells.
    by_tint = tint / np.clip(_CLEARLY * np.median(tint[own]), *_SAME_PAINT)
    by_relief = relief / np.clip(_CLEARLY * np.median(relief[own]), *_SAME_PLANE)
    return np.where(within > 0.5, np.maximum(by_tint, by_relief) + 1e-6, 0)


def panels(wall: Wall, surface: Surface, ground: Ground, is_loose: Mask) -> Iterator[Indices]:
    """The points of each door, window or picture: a rectangle in the wall's plane that is not bare wall.

    Glass, mirrors and doorways return no depth, so a hole counts too, and has the points around it.
    """
    along, out = wall.local(surface.xyz)
    start, end = along[wall.rows].min(), along[wall.rows].max()
    if _LEAF[0] < end - start < _LEAF[1] and ground.height[wall.rows].min() < _LEAST_SIDE:
        yield wall.rows  # it may be an open door
    rows = np.flatnonzero((along >= start) & (along <= end) & (out > -_DEEPEST_RECESS) & (out < 1) & ~ground.is_floor)
    rows = rows[(ground.height[rows] > 0) & (ground.height[rows] <= ground.height[wall.rows].max())]
    if not len(rows):
        return
    cells = (np.column_stack([along[rows] - start, ground.height[rows]]) / _CELL).astype(int) + 1
    flush = out[rows] < 2 * _FLUSH
    solid, shaded, marked = np.zeros((3, *cells.max(axis=0) + 2), bool)
    solid[tuple(cells[flush].T)] = shaded[tuple(cells[~flush].T)] = True
    marked[tuple(cells[(out[rows] < _FLUSH) & is_loose[rows]].T)] = True
    solid[:, 0] = True  # the floor closes a doorway
    holes = ndimage.binary_fill_holes(solid) & ~solid
    for regions in (holes, ndimage.binary_fill_holes(marked | holes)):
        for panel in _rectangles(regions):
            # Furniture in front of a wall leaves a hole too, where the sensor could not see.
            if shaded[panel].mean() < 0.3:
                reach = ndimage.binary_dilation(panel & holes, _AROUND) | panel
                yield rows[flush & reach[tuple(cells.T)]]


def _rectangles(cells: Mask) -> Iterator[Mask]:
    numbers, _ = ndimage.label(ndimage.binary_opening(cells, _AROUND))
    for number, frame in enumerate(ndimage.find_objects(numbers), start=1):
        region = numbers == number
        sides = np.array(region[frame].shape) * _CELL
        if sides.min() >= _LEAST_SIDE and sides.max() <= _LONGEST_SIDE and region[frame].mean() > 0.7:
            yield region
