"""Makes PointCloud2 messages in each of the layouts that drivers use."""

import array
from types import SimpleNamespace

import numpy as np

from ground3d.io.point_cloud2 import PackedField

DATATYPES = {"u1": 2, "u2": 4, "u4": 6, "f4": 7, "f8": 8}


def color_columns(kind, rgb):
    red, green, blue = rgb.astype(np.uint32).T
    packed = 0xFF000000 | red << 16 | green << 8 | blue  # opaque, so about half of these are NaN as floats
    return {
        "none": {},
        "rgb": {"rgb": packed.view(np.float32)},
        "rgba": {"rgba": packed},
        "bytes": dict(zip("rgb", rgb.T, strict=True)),
        "floats": dict(zip("rgb", rgb.T / np.float32(255), strict=True)),
    }[kind]


def scrambled_message(rng, columns, height, width):
    """Write a message value by value, with the fields in any order and junk wherever padding may go."""
    order = rng.choice(["<", ">"])
    fields, point_step = [], 0
    for name in rng.permutation(list(columns)):
        point_step += int(rng.integers(4))
        fields.append(PackedField(str(name), point_step, DATATYPES[columns[name].dtype.str[1:]]))
        point_step += columns[name].itemsize
    point_step += int(rng.integers(5))
    row_step = width * point_step + int(rng.integers(9))
    data = bytearray(rng.bytes(height * row_step))
    for index in range(height * width):
        for name, offset, _ in fields:
            value = columns[name][index : index + 1].tobytes()[:: -1 if order == ">" else 1]
            start = index // width * row_step + index % width * point_step + offset
            data[start : start + len(value)] = value
    layout = {"height": height, "width": width, "point_step": point_step, "row_step": row_step}
    return SimpleNamespace(fields=fields, is_bigendian=order == ">", data=array.array("B", data), **layout)
