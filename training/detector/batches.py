"""Packs rooms into batches, spoils them as robots' maps are spoilt, and gives each voxel its target."""

import math
import random
from dataclasses import dataclass

import numpy as np
import torch

from training.detector.corpus import LABELS, STRUCTURE, Scan
from training.detector.rooms import Rooms
from training.detector.voxels import Voxels, cells_of, keys_of, voxelise

_NUMBER_OF_LABEL = {label: number for number, label in enumerate(LABELS)}
_UNIT = 0.001  # metres, in a packed position
_SAMPLES_A_ROOM = 1200
_KEPT_FLOOR_SHARE = 0.06  # of the rooms, since the detector may miss a floor, or a raised part of one
_MIN_VOXELS = 4  # of an object that is worth learning from
BOX_MARGIN = 0.02  # metres on each side of a target, so that a flat thing has a volume


@dataclass
class Batch:
    voxels: Voxels
    rows: torch.Tensor  # the voxels that are learnt from
    labels: torch.Tensor
    distances: torch.Tensor  # from those voxels to the low faces and the high faces of their boxes


class PackedRooms(torch.utils.data.Dataset):
    """Gives the same rooms for the same seed and index, whichever process draws them."""

    def __init__(self, rooms: Rooms, size: int, seed: int):
        self._rooms, self._size, self._seed = rooms, size, seed

    def __getitem__(self, index: int) -> dict[str, torch.Tensor]:
        random.seed(f"{self._seed} {index}")
        np.random.seed([self._seed, index])
        rooms = [self._rooms.draw() for _ in range(self._size)]
        return pack([room if random.random() < _KEPT_FLOOR_SHARE else without_floor(room) for room in rooms])


def without_floor(scan: Scan) -> Scan:
    """Take the floor away, as the detector does. It is a third of the points, and their height says the same."""
    lowest = np.array([0.08 if label in ("floor", "rug") else 0.04 for label in scan.labels])
    kept = np.flatnonzero(scan.xyz[:, 2] > lowest[scan.instance])
    return Scan(scan.xyz[kept], scan.rgb[kept], scan.instance[kept], scan.labels)


def pack(scans: list[Scan]) -> dict[str, torch.Tensor]:
    firsts = np.cumsum([0, *(len(scan.labels) for scan in scans)])
    arrays = {
        "xyz": np.concatenate([(scan.xyz / _UNIT).astype(np.int16) for scan in scans]),
        "rgb": np.concatenate([scan.rgb.clip(0, 255).astype(np.uint8) for scan in scans]),
        "instance": np.concatenate(
            [(scan.instance + first).astype(np.int16) for scan, first in zip(scans, firsts, strict=False)]
        ),
        "label": np.array([_NUMBER_OF_LABEL[label] for scan in scans for label in scan.labels]),
        "room": np.repeat(np.arange(len(scans)), np.diff(firsts)),
    }
    return {name: torch.from_numpy(array) for name, array in arrays.items()}


def make_batch(packed: dict[str, torch.Tensor], size: int, is_training: bool = True) -> Batch:
    xyz, rgb, instance = packed["xyz"] * _UNIT, packed["rgb"].float(), packed["instance"].long()
    room, has_color = packed["room"][instance], torch.ones_like(xyz[:, 0])
    clean = xyz
    if is_training:
        settings = torch.tensor([_draw_settings() for _ in range(size)]).to(xyz.device, non_blocking=True)
        kept = _thin(xyz, room, packed["label"][instance], settings)
        xyz, rgb, instance, room = xyz[kept], rgb[kept], instance[kept], room[kept]
        clean, xyz, rgb, has_color = _spoil(xyz, rgb, settings[room].T)
    voxels = voxelise(xyz, rgb, has_color, room)

    # Any one of a voxel's points says whose it is.
    count, objects = len(voxels.centroids), len(packed["label"])
    order = torch.arange(len(xyz), device=xyz.device)
    point = (
        order.new_zeros(count).scatter_reduce_(0, voxels.of_point, order * 7919 % 1009 << 32 | order, "amax")
        & (1 << 32) - 1
    )
    owner, places = instance[point], clean[point]
    is_object = packed["label"] >= len(STRUCTURE)
    # Walls and floors need no box, and spreading their voxels over spare rows keeps the GPU's atomics quick.
    target = torch.where(is_object[owner], owner, objects + order[:count] % 4096)[:, None].expand(-1, 6)
    extent = places.new_full((objects + 4096, 6), -99).scatter_reduce_(
        0, target, torch.cat([-places, places], 1), "amax"
    )
    sizes = places.new_zeros(objects).index_add_(0, owner, torch.ones_like(places[:, 0]))
    weights = torch.where(is_object, (sizes >= _MIN_VOXELS) * (sizes + 10) ** -0.65, 0.6 * (sizes + 200) ** -0.65)
    rows = torch.multinomial(weights[owner], _SAMPLES_A_ROOM * size, replacement=True)
    centroids = voxels.centroids[rows]
    distances = (extent[owner[rows]] + torch.cat([centroids, -centroids], 1)).clamp(min=0) + BOX_MARGIN
    return Batch(voxels, rows, packed["label"][owner[rows]], distances)


def _draw_settings() -> list[float]:
    """Return one room's augmentation, in the order in which `_spoil` and `_thin` unpack it."""
    uniform, gauss = random.uniform, random.gauss

    def sometimes(probability, value, otherwise=0.0):
        return value if random.random() < probability else otherwise

    # The detector turns a cloud square to its walls, so other yaws are needed only now and then.
    yaw = random.randrange(4) * math.pi / 2 + sometimes(0.12, uniform(-0.8, 0.8), gauss(0, 0.025))
    mirror, scale = random.choice((-1, 1)), uniform(0.94, 1.06)
    cos, sin = scale * math.cos(yaw), scale * math.sin(yaw)
    pose = [mirror * cos, -sin, mirror * sin, cos, gauss(0, 0.005), gauss(0, 0.005), scale * uniform(0.97, 1.03)]
    shift = [uniform(0, 0.8), uniform(0, 0.8), gauss(0, 0.02)]
    jitter, ghost = sometimes(0.25, uniform(0.004, 0.02), 0.002), [sometimes(0.08, uniform(-0.07, 0.07)) for _ in "xy"]
    gain = gauss(0, 0.22)
    color = [*(math.exp(gain + gauss(0, 0.05)) for _ in "rgb"), uniform(0.8, 1.25), uniform(0, 7), sometimes(0.78, 1.0)]
    thinning = [sometimes(0.3, uniform(0.35, 1), 1.0), sometimes(0.25, uniform(0.3, 1), 1.0)]
    return [*pose, *shift, jitter, *ghost, *color, *thinning, sometimes(0.18, uniform(0.04, 0.062), 0.005)]


def _spoil(xyz, rgb, settings):
    """Return the moved points, the same with noise, their colours, and whether they have any."""
    xx, xy, yx, yy, tilt_x, tilt_y, z_scale, dx, dy, dz, jitter, ghost_x, ghost_y = settings[:13]
    gains, (gamma, speckle, has_color) = settings[13:16].T, settings[16:19]
    x, y, z = xyz.T
    clean = torch.stack([xx * x + xy * y + dx, yx * x + yy * y + dy, tilt_x * x + tilt_y * y + z_scale * z + dz], 1)
    # A map whose poses drifted shows a surface twice, so its walls are thick.
    ghost = torch.stack([ghost_x, ghost_y, torch.zeros_like(z)], 1) * (torch.rand_like(z).round() - 0.5)[:, None]
    noisy = clean + ghost + jitter[:, None] * torch.randn_like(xyz)
    rgb = 128 * (rgb / 128) ** gamma[:, None] * gains + speckle[:, None] * torch.randn_like(z)[:, None]
    return clean, noisy, rgb.clamp(0, 255), has_color


def _thin(xyz, room, label, settings):
    """Return the points that are left by a random thinning, more of it on walls and floors, and by a voxel filter."""
    share, structure_share, cell = settings[:, -3:][room].T
    keys, order = keys_of(cells_of(xyz + 0.013, cell[:, None]), room).sort()
    is_first = torch.ones_like(keys, dtype=torch.bool)
    is_first[1:] = keys[1:] != keys[:-1]
    share = torch.where(label < len(STRUCTURE), share * structure_share, share).clamp(min=0.25)
    return order[is_first & ((torch.rand_like(share) < share) | (cell > 0.03))[order]]
