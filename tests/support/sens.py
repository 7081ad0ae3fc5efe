"""Writes ScanNet's `.sens` recordings."""

import struct

import numpy as np


def _floats(matrix):
    return np.asarray(matrix, "<f4").tobytes()


def write_sens(path, frames, codecs, sizes, intrinsic, microseconds_apart=500_000):
    """Each frame is a pose, and colour and depth as bytes."""
    with path.open("wb") as file:
        file.write(struct.pack("<IQ", 4, 6) + b"sensor" + 2 * (_floats(intrinsic) + _floats(np.eye(4))))
        file.write(struct.pack("<2i4IfQ", *codecs, *sizes, 1000, len(frames)))
        for number, (pose, color, depth) in enumerate(frames):
            stamp = number * microseconds_apart
            file.write(_floats(pose) + struct.pack("<4Q", stamp, stamp, len(color), len(depth)) + color + depth)
    return path
