"""Turns a batch of clouds into the network's input. `ground3d.detection.cloud.voxels` does the same in numpy."""

from dataclasses import dataclass
from functools import cache
from itertools import product

import torch

VOXEL_SIZE = 0.05  # metres
LEVELS = 5
_BITS = 14  # for each axis in a key
_ORIGIN = 1 << (_BITS - 1)


@dataclass
class Voxels:
    centroids: torch.Tensor
    features: torch.Tensor
    of_point: torch.Tensor
    neighbours: list[torch.Tensor]  # for each level, (27, voxels); -1 where there is none
    slots: list[torch.Tensor]  # for each level but the last: 8 times a voxel's parent, plus its corner of that


def keys_of(cells, room):
    return room << 3 * _BITS | cells[:, 0] << 2 * _BITS | cells[:, 1] << _BITS | cells[:, 2]


def cells_of(xyz, size):
    return (xyz / size).floor().long() + _ORIGIN


def means(values, group, count):
    sums = values.new_zeros(count, values.shape[1] + 1)
    sums.index_add_(0, group, torch.cat([values, torch.ones_like(values[:, :1])], dim=1))
    return sums[:, :-1] / sums[:, -1:]


def voxelise(xyz, rgb, has_color, room) -> Voxels:
    """Return the voxels of points that have the floor at zero. `room` keeps the batch's clouds apart."""
    if xyz.is_cuda:
        return voxelise_in_torch(xyz, rgb, has_color, room)
    from ground3d.detection.cloud import voxels  # many times as fast on a CPU

    found = voxels.voxelise(xyz.numpy(), rgb.numpy(), has_color.numpy(), room.numpy())
    arrays = map(torch.from_numpy, (found.centroids, found.features, found.of_point))
    return Voxels(*arrays, [*map(torch.from_numpy, found.neighbours)], [*map(torch.from_numpy, found.slots)])


def voxelise_in_torch(xyz, rgb, has_color, room) -> Voxels:
    keys, of_point = torch.unique(keys_of(cells_of(xyz, VOXEL_SIZE), room), return_inverse=True)
    centroids, colors, has_color = means(torch.cat([xyz, rgb, has_color[:, None]], 1), of_point, len(keys)).split(
        [3, 3, 1], 1
    )
    offsets, shifts, corners = _constants(xyz.device)
    neighbours, slots = [], []
    for level in range(LEVELS):
        wanted = keys + offsets[:, None]
        found = torch.searchsorted(keys, wanted, out_int32=True).clamp_(max=len(keys) - 1)
        neighbours.append(torch.where(keys[found] == wanted, found, -1))
        cells = keys[:, None] >> shifts & (1 << _BITS) - 1
        if level == 0:
            features = _features(centroids, cells, colors, has_color, neighbours[0])
        if level < LEVELS - 1:
            keys, parent = torch.unique(keys_of(cells >> 1, keys >> 3 * _BITS), return_inverse=True)
            slots.append(8 * parent + ((cells & 1) * corners).sum(1))
    return Voxels(centroids, features, of_point, neighbours, slots)


@cache
def _constants(device):
    offsets = [(x << 2 * _BITS) + (y << _BITS) + z for x, y, z in product((-1, 0, 1), repeat=3)]
    return tuple(torch.tensor(values, device=device) for values in (offsets, [2 * _BITS, _BITS, 0], [4, 2, 1]))


def _features(centroids, cells, colors, has_color, neighbours):
    positions = centroids / VOXEL_SIZE
    shades = torch.log(colors + 20)
    red, green, blue = shades.T
    shades = has_color * torch.stack(
        [(red + green + blue) / 2 - 7, 5 * (red - green), 2.5 * (red + green) - 5 * blue], 1
    )

    is_there = neighbours >= 0
    count = is_there.sum(0)
    own = torch.arange(len(positions), device=positions.device, dtype=torch.int32)
    rows = torch.where(is_there, neighbours, own)
    steps = [column[rows] - column for column in positions.T.contiguous()]
    drift = [step.sum(0) / count for step in steps]
    contrast = [3 * (column - column[rows].mean(0)) * 27 / count for column in shades.T.contiguous()]
    pairs = (0, 0), (1, 1), (2, 2), (0, 1), (0, 2), (1, 2)
    xx, yy, zz, xy, xz, yz = spread = [(steps[a] * steps[b]).sum(0) / count - drift[a] * drift[b] for a, b in pairs]
    # On a surface, the adjugate of the spread is a multiple of the normal's outer product with itself.
    adjugate = [
        yy * zz - yz * yz,
        xx * zz - xz * xz,
        xx * yy - xy * xy,
        xz * yz - xy * zz,
        xy * yz - xz * yy,
        xy * xz - xx * yz,
    ]
    trace = adjugate[0] + adjugate[1] + adjugate[2] + 0.01
    z = centroids[:, 2].clamp(-0.5, 3.5)
    height = [z - 1, torch.exp(-10 * z.abs()), torch.sin(4 * z), torch.cos(4 * z), torch.sin(9 * z), torch.cos(9 * z)]
    columns = [*drift, *contrast, *spread, *(2 * entry / trace for entry in adjugate), *height, count / 9 - 1]
    return torch.cat([2 * (positions - (cells - _ORIGIN)) - 1, shades, has_color, torch.stack(columns, 1)], dim=1)
