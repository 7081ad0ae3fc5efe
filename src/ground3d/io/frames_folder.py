"""Reads RGB-D frames from a folder, in any layout of `io.frame_layouts`, or from a `.sens` file through `io.sens`."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ground3d.geometry.camera import RgbdFrame
from ground3d.io.files import reading
from ground3d.io.frame_layouts import Recording, is_frames_folder, list_frames
from ground3d.io.images import MAX_PICTURE_BYTES, Intrinsics, depth_of_png, open_picture
from ground3d.io.sens import count_sens_frames, read_sens
from ground3d.settings import SceneSettings


def is_frames(path: Path) -> bool:
    return path.suffix.lower() == ".sens" or is_frames_folder(path)


@dataclass(frozen=True)
class Frames:
    """Reads frames one at a time as it is iterated over, leaving out those whose pose was lost."""

    _frames: Iterator[RgbdFrame]
    max_count: int

    def __iter__(self) -> Iterator[RgbdFrame]:
        return self._frames


def read_frames(path: Path, settings: SceneSettings | None = None) -> Frames:
    if not path.is_dir():
        return Frames(read_sens(path), count_sens_frames(path))
    settings = settings or SceneSettings.of()
    given = Intrinsics.of(*map(float, settings.intrinsics.replace(",", " ").split())) if settings.intrinsics else None
    recording = list_frames(path, given)
    return Frames(_read_folder(recording, settings.depth_scale or recording.depth_scale), len(recording.frames))


def _read_folder(recording: Recording, depth_scale: float) -> Iterator[RgbdFrame]:
    for files in recording.frames:
        if not np.isfinite(files.pose).all():
            continue
        with reading(files.color, MAX_PICTURE_BYTES) as file:
            color = np.asarray(open_picture(file.read()).convert("RGB"))
        with reading(files.depth, MAX_PICTURE_BYTES) as file:
            depth = depth_of_png(file.read(), depth_scale)
        world_to_camera = np.linalg.inv(files.pose)
        yield RgbdFrame(
            color=color,
            depth=depth,
            color_camera=_sized_for(recording.color_intrinsics, *color.shape[1::-1]).camera(color, world_to_camera),
            depth_camera=_sized_for(recording.depth_intrinsics, *depth.shape[1::-1]).camera(depth, world_to_camera),
            stamp=files.stamp,
        )


def _sized_for(intrinsics: Intrinsics, width: int, height: int) -> Intrinsics:
    """Detect, by the principal point, images that were resized without their intrinsics, and allow for it."""
    full_width, full_height = 2 * intrinsics.matrix[:2, 2] + 1
    if 0.8 < width / full_width < 1.25 and 0.8 < height / full_height < 1.25:
        return intrinsics
    return Intrinsics(intrinsics.matrix, round(full_width), round(full_height))
