"""Reads ScanNet's `.sens` recordings, one RGB-D frame at a time."""

import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from ground3d.errors import InputError, one_line
from ground3d.geometry.arrays import Image
from ground3d.geometry.camera import Camera, RgbdFrame
from ground3d.io.files import check_bytes_left, reading
from ground3d.io.images import check_image_size, open_picture
from ground3d.io.scannet import read_alignment

_VERSION = 4
_RAW = 0
_COLOR_CODECS = {_RAW, 1, 2}  # PNG, JPEG
_DEPTH_CODECS = {_RAW, 1}  # zlib
_MATRIX = ("<f4", (4, 4))
# ScanNet has registered depth to colour and left both extrinsics at the identity, so one pose serves both cameras.
_HEADER = np.dtype(
    [
        ("color_intrinsic", *_MATRIX),
        ("color_extrinsic", *_MATRIX),
        ("depth_intrinsic", *_MATRIX),
        ("depth_extrinsic", *_MATRIX),
        ("color_codec", "<i4"),
        ("depth_codec", "<i4"),
        ("color_size", "<u4", 2),
        ("depth_size", "<u4", 2),
        ("units_per_metre", "<f4"),
        ("frames", "<u8"),
    ]
)
_FRAME = np.dtype([("pose", *_MATRIX), ("microseconds", "<u8", 2), ("color_bytes", "<u8"), ("depth_bytes", "<u8")])


def read_sens(path: Path, every: int = 1) -> Iterator[RgbdFrame]:
    """Yield every `every`-th frame, except those whose pose was lost.

    With the scan's text file beside the recording, poses are in the aligned frame of its cloud and boxes.
    """
    info = path.with_suffix(".txt")
    alignment = read_alignment(info) if info.exists() else np.eye(4)
    with reading(path) as file:
        header = _read_header(file)
        for number in range(int(header["frames"])):
            frame = _read_record(file, _FRAME)
            color_bytes, depth_bytes = int(frame["color_bytes"]), int(frame["depth_bytes"])
            check_bytes_left(file, color_bytes + depth_bytes)
            if number % every or not np.isfinite(frame["pose"]).all():
                file.seek(color_bytes + depth_bytes, 1)
                continue
            try:
                world_to_camera = np.linalg.inv(alignment @ frame["pose"])
                color, depth = _color(file.read(color_bytes), header), _depth(file.read(depth_bytes), header)
            except (InputError, OSError, ValueError, zlib.error, np.linalg.LinAlgError) as error:
                raise InputError(f"Frame {number} is damaged: {one_line(error)}.") from None
            yield RgbdFrame(
                color=color,
                depth=depth,
                color_camera=Camera(
                    header["color_intrinsic"][:3, :3].astype(float), world_to_camera, *color.shape[1::-1]
                ),
                depth_camera=Camera(
                    header["depth_intrinsic"][:3, :3].astype(float), world_to_camera, *depth.shape[::-1]
                ),
                stamp=int(frame["microseconds"].max()) / 1e6,
            )


def count_sens_frames(path: Path) -> int:
    """Return how many frames the header promises, counting those whose pose was lost."""
    with reading(path) as file:
        return int(_read_header(file)["frames"])


def _read_header(file: BinaryIO) -> Any:
    check_bytes_left(file, 12)
    version, name_length = struct.unpack("<IQ", file.read(12))
    if version != _VERSION:
        raise InputError(f"The file is not a .sens recording of version {_VERSION}.")
    check_bytes_left(file, name_length)
    file.seek(name_length, 1)
    header = _read_record(file, _HEADER)
    if header["color_codec"] not in _COLOR_CODECS or header["depth_codec"] not in _DEPTH_CODECS:
        raise InputError("Its colour must be raw, PNG or JPEG and its depth raw or zlib, as in ScanNet's release.")
    if not header["units_per_metre"] > 0:
        raise InputError(f"The header is damaged: it gives {header['units_per_metre']} depth units to a metre.")
    for stream in ("color", "depth"):
        check_image_size(*map(int, header[f"{stream}_size"]))
    return header


def _read_record(file: BinaryIO, layout: np.dtype[Any]) -> Any:
    check_bytes_left(file, layout.itemsize)
    return np.frombuffer(file.read(layout.itemsize), layout)[0]


def _color(data: bytes, header: Any) -> Image:
    width, height = header["color_size"]
    if header["color_codec"] != _RAW:
        data = open_picture(data).convert("RGB").tobytes()
    return np.frombuffer(data, np.uint8).reshape(height, width, 3)


def _depth(data: bytes, header: Any) -> NDArray[np.float32]:
    width, height = header["depth_size"]
    if header["depth_codec"] != _RAW:
        data = zlib.decompressobj().decompress(data, 2 * int(width) * int(height) + 2)
    units = np.frombuffer(data, "<u2")
    return np.where(units, units / header["units_per_metre"], np.nan).astype(np.float32).reshape(height, width)
