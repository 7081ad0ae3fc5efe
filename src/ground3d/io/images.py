"""Decodes sensor_msgs/Image, CompressedImage and CameraInfo, from rclpy or rosbags, and JPEG and PNG files."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from typing import IO, Any

import numpy as np
import PIL.Image
from numpy.typing import NDArray

from ground3d.errors import InputError, one_line
from ground3d.geometry.arrays import Image, Matrix
from ground3d.geometry.camera import Camera

MAX_SKEW = 0.04  # seconds between the two images of one frame
DEFAULT_DEPTH_SCALE = 1000.0  # units in a metre: integer depth is usually in millimetres
MAX_PICTURE_BYTES = 200_000_000
_MAX_PIXELS = 50_000_000
_SATURATED = 65535  # some drivers write this, and not 0, for no return
# The sample type, the samples in a pixel, and which of them are red, green and blue. OpenCV's 8UC3 is blue first.
_COLOR_ENCODINGS = {
    "rgb8": ("u1", 3, [0, 1, 2]),
    "rgba8": ("u1", 4, [0, 1, 2]),
    "bgr8": ("u1", 3, [2, 1, 0]),
    "bgra8": ("u1", 4, [2, 1, 0]),
    "8UC3": ("u1", 3, [2, 1, 0]),
    "8UC4": ("u1", 4, [2, 1, 0]),
    "mono8": ("u1", 1, [0, 0, 0]),
    "8UC1": ("u1", 1, [0, 0, 0]),
}
_DEPTH_ENCODINGS = {"16UC1": "u2", "mono16": "u2", "32FC1": "f4", "64FC1": "f8"}
_PNG = b"\x89PNG"
_DEPTH_HEADER = struct.Struct("<iff")  # compressedDepth's: a code, and the two terms of its inverse depth


@dataclass(frozen=True, eq=False)
class Intrinsics:
    """Holds a (3, 3) camera matrix and the image size that it is for. A size of 0 fits any image."""

    matrix: Matrix
    width: int = 0
    height: int = 0

    def __post_init__(self) -> None:
        if not np.isfinite(self.matrix).all() or min(self.matrix[0, 0], self.matrix[1, 1]) <= 0:
            raise InputError("The camera is not calibrated: its focal lengths must be above 0, and its matrix finite.")

    @classmethod
    def of(cls, fx: float, fy: float, cx: float, cy: float) -> "Intrinsics":
        return cls(np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]], np.float64))

    def camera(self, picture: NDArray[Any], world_to_camera: Matrix) -> Camera:
        """Return the camera of an image, with the matrix scaled to its size."""
        height, width = picture.shape[:2]
        scale = np.array([width / (self.width or width), height / (self.height or height)])
        intrinsic = np.diag([*(self.matrix.diagonal()[:2] * scale), 1.0])
        # Pixel centres are at whole numbers, so scaling is about (-0.5, -0.5).
        intrinsic[:2, 2] = (self.matrix[:2, 2] + 0.5) * scale - 0.5
        return Camera(intrinsic, world_to_camera, width, height)


def is_raw_topic(topic: str) -> bool:
    """Return whether ROS's naming convention says that a topic's images are not rectified, as in 'image_raw'."""
    return "raw" in topic and "rect" not in topic


def decode_camera_info(message: Any, is_raw: bool = False) -> Intrinsics:
    """Return the intrinsics of rectified images, which are P if it is given, or of raw ones, which are K."""
    lens, projection = np.array(message.k, np.float64).reshape(3, 3), np.array(message.p, np.float64).reshape(3, 4)
    matrix = lens if (is_raw and lens.any()) or not projection[0, 0] > 0 else projection[:, :3]
    region, size = message.roi, message
    if region.width and region.height and region.x_offset + region.width <= message.width:  # the image is a crop
        matrix[:2, 2] -= region.x_offset, region.y_offset
        size = region
    return Intrinsics(matrix, int(size.width), int(size.height))


def decode_color(message: Any) -> Image:
    if hasattr(message, "format"):  # a CompressedImage
        # The file holds true colours whatever the format says: the publisher converted them for its encoder.
        return np.asarray(open_picture(bytes(message.data)).convert("RGB"))
    if message.encoding not in _COLOR_ENCODINGS:
        raise InputError(f"A colour image can't be {message.encoding!r}. Send one of: {', '.join(_COLOR_ENCODINGS)}.")
    kind, samples, order = _COLOR_ENCODINGS[message.encoding]
    return np.take(_pixels(message, kind, samples), order, axis=2)


def decode_depth(message: Any, scale: float = DEFAULT_DEPTH_SCALE) -> NDArray[np.float32]:
    """Return (H, W) depths in metres, with NaN where nothing was measured. `scale` is the integers in a metre."""
    if hasattr(message, "format"):  # a CompressedImage
        return _compressed_depth(message.format, bytes(message.data), scale)
    if message.encoding not in _DEPTH_ENCODINGS:
        raise InputError(f"A depth image can't be {message.encoding!r}. Send 16UC1 in millimetres or 32FC1 in metres.")
    return _to_metres(_pixels(message, _DEPTH_ENCODINGS[message.encoding], 1)[..., 0], scale)


def open_picture(data: bytes) -> PIL.Image.Image:
    """Decode the bytes of a JPEG or PNG file."""
    with _opened(BytesIO(data)) as picture:
        picture.load()
        return picture


def picture_size(file: IO[bytes]) -> tuple[int, int]:
    """Return the width and height of a JPEG or PNG file, from its header alone."""
    with file, _opened(file) as picture:
        return picture.size


@contextmanager
def _opened(file: IO[bytes]) -> Iterator[PIL.Image.Image]:
    try:
        picture = PIL.Image.open(file, formats=("JPEG", "PNG"))
        check_image_size(*picture.size)
        yield picture
    except PIL.UnidentifiedImageError:
        raise InputError("The picture is neither JPEG nor PNG.") from None
    except PIL.Image.DecompressionBombError:
        raise InputError(f"The picture is too large. It must have from 1 to {_MAX_PIXELS:,} pixels.") from None
    except (OSError, SyntaxError, ValueError) as error:
        raise InputError(f"The picture is truncated or damaged: {one_line(error).rstrip('.')}.") from None


def depth_of_png(data: bytes, scale: float) -> NDArray[np.float32]:
    return _to_metres(_decode_png16(data), scale)


def _compressed_depth(kind: str, data: bytes, scale: float) -> NDArray[np.float32]:
    if "rvl" in kind:
        raise InputError("Depth compressed as 'rvl' can't be read. Set the publisher's format to 'png'.")
    if data.startswith(_PNG) or "compressedDepth" not in kind:
        return depth_of_png(data, scale)
    units = _decode_png16(data[_DEPTH_HEADER.size :])
    if not kind.startswith("32FC1"):
        return _to_metres(units, scale)
    _, factor, offset = _DEPTH_HEADER.unpack_from(data)
    with np.errstate(all="ignore"):
        return _to_metres(np.where(units, factor / (units - offset), np.nan), scale)


def _decode_png16(data: bytes) -> NDArray[np.uint16]:
    picture = open_picture(data)
    if not picture.mode.startswith("I"):
        raise InputError("The depth picture is not a 16-bit grey PNG, so it holds no distances.")
    return np.asarray(picture).astype(np.uint16)


def _to_metres(depth: NDArray[Any], scale: float) -> NDArray[np.float32]:
    """Convert depths, of which floats are in metres already. What stands for no measurement becomes NaN."""
    with np.errstate(all="ignore"):
        metres = depth.astype(np.float32) / np.float32(scale if depth.dtype.kind == "u" else 1)
    metres[~(np.isfinite(metres) & (metres > 0) & (depth != _SATURATED))] = np.nan
    return metres


def _pixels(message: Any, kind: str, samples: int) -> NDArray[Any]:
    height, width = int(message.height), int(message.width)
    check_image_size(width, height)
    dtype = np.dtype((">" if message.is_bigendian else "<") + kind)
    data, row_bytes = np.frombuffer(message.data, np.uint8), width * samples * dtype.itemsize
    step = int(message.step) or row_bytes  # hand-made messages often leave it at 0
    if step < row_bytes or not (height - 1) * step + row_bytes <= len(data) <= height * step:
        raise InputError(
            f"The Image is truncated or mislabelled: {height} rows of {width} {message.encoding} pixels, with a step "
            f"of {message.step}, are not the {len(data):,} bytes that it holds."
        )
    return np.ndarray((height, width, samples), dtype, data, 0, (step, samples * dtype.itemsize, dtype.itemsize))


def check_image_size(width: int, height: int) -> None:
    if not 0 < width * height <= _MAX_PIXELS:
        raise InputError(f"The image is {width} x {height}. It must have from 1 to {_MAX_PIXELS:,} pixels.")
