"""Reads RGB-D frames from a folder in ScanNet's export layout, or from a `.sens` file through `io.sens`."""

import logging
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ground3d.errors import InputError
from ground3d.geometry.arrays import Matrix
from ground3d.geometry.camera import RgbdFrame
from ground3d.io.files import reading
from ground3d.io.images import Intrinsics, depth_of_png, open_picture
from ground3d.io.scannet import read_alignment
from ground3d.io.sens import count_sens_frames, read_sens

_log = logging.getLogger(__name__)

_FRAME_RATE = 30  # the files carry no stamps


def is_frames(path: Path) -> bool:
    return path.suffix.lower() == ".sens" or any((path / name).is_dir() for name in ("depth", "pose"))


def read_frames(path: Path) -> Iterator[RgbdFrame]:
    """Yield the frames of a folder or a `.sens` file one at a time, leaving out those whose pose was lost."""
    return _read_folder(path) if path.is_dir() else read_sens(path)


def count_frames(path: Path) -> int:
    """Return the most frames that `read_frames` may yield, without reading any."""
    if not path.is_dir():
        return count_sens_frames(path)
    colors, depths, poses = _frame_files(path)
    return len(colors.keys() & depths.keys() & poses.keys())


def _frame_files(folder: Path) -> tuple[dict[int, Path], dict[int, Path], dict[int, Path]]:
    """Return the files of colour, of depth and of poses, by their frames' numbers."""
    colors = _numbered_files(folder / "color", ".jpg", ".jpeg", ".png")
    depths = _numbered_files(folder / "depth", ".png")
    return colors, depths, _numbered_files(folder / "pose", ".txt")


def _read_folder(folder: Path) -> Iterator[RgbdFrame]:
    colors, depths, poses = _frame_files(folder)
    color_intrinsics = _read_intrinsics(folder / "intrinsic" / "intrinsic_color.txt")
    depth_intrinsics = _read_intrinsics(folder / "intrinsic" / "intrinsic_depth.txt")
    info = folder / f"{folder.resolve().name}.txt"
    alignment = read_alignment(info) if info.exists() else np.eye(4)
    complete = sorted(colors.keys() & depths.keys() & poses.keys())
    if incomplete := len(colors.keys() | depths.keys() | poses.keys()) - len(complete):
        _log.warning("%s: Frames that lack their colour, depth or pose are left out: %d.", folder, incomplete)
    for number in complete:
        pose = _read_pose(poses[number])
        if pose is None:
            continue
        with reading(colors[number]) as file:
            color = np.asarray(open_picture(file.read()).convert("RGB"))
        with reading(depths[number]) as file:
            depth = depth_of_png(file.read())
        world_to_camera = np.linalg.inv(alignment @ pose)
        yield RgbdFrame(
            color=color,
            depth=depth,
            color_camera=_sized_for(color_intrinsics, *color.shape[1::-1]).camera(color, world_to_camera),
            depth_camera=_sized_for(depth_intrinsics, *depth.shape[1::-1]).camera(depth, world_to_camera),
            stamp=number / _FRAME_RATE,
        )


def _sized_for(intrinsics: Intrinsics, width: int, height: int) -> Intrinsics:
    """Detect, by the principal point, images that were resized without their intrinsics, and allow for it."""
    full_width, full_height = 2 * intrinsics.matrix[:2, 2] + 1
    if 0.8 < width / full_width < 1.25 and 0.8 < height / full_height < 1.25:
        return intrinsics
    return Intrinsics(intrinsics.matrix, round(full_width), round(full_height))


def _numbered_files(folder: Path, *suffixes: str) -> dict[int, Path]:
    files = {int(f.stem): f for f in folder.glob("*") if f.stem.isdecimal() and f.suffix.lower() in suffixes}
    if not files:
        raise InputError(f"{folder}: There are no files like 0{suffixes[0]}. Frames need color/, depth/ and pose/.")
    return files


def _read_intrinsics(path: Path) -> Intrinsics:
    matrix = _read_matrix(path)
    with reading(path):
        intrinsics = Intrinsics(matrix[:3, :3])
        if matrix[:2, 2].min() <= 0:
            raise InputError("The rows must be 'fx 0 cx', '0 fy cy' and '0 0 1', with cx and cy in pixels.")
        return intrinsics


def _read_pose(path: Path) -> Matrix | None:
    pose = _read_matrix(path)
    if not np.isfinite(pose).all():
        return None
    rotation = pose[:3, :3]
    if pose.shape != (4, 4) or not np.allclose(
        [*(rotation @ rotation.T).flat, *pose[3]], [*np.eye(3).flat, 0, 0, 0, 1], atol=0.01
    ):
        raise InputError(f"{path}: A pose is a rigid 4 x 4 matrix from camera to world, row by row.")
    return pose


def _read_matrix(path: Path) -> Matrix:
    with reading(path) as file:
        words = file.read().decode("utf-8-sig", errors="replace").split()
        try:
            # Windows' C library wrote infinity as 1.#INF and NaN as 1.#QNAN.
            values = np.array(["nan" if "#" in word else word for word in words], np.float64)
            return values.reshape((3, 3) if len(values) == 9 else (4, 4))
        except ValueError:
            raise InputError("The file must hold a 4 x 4 matrix: 16 numbers with spaces between them.") from None
