"""Writes objects' ids on a view, as SeeGround's Fusion Alignment Module (FAM) does."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import PIL.Image
from PIL import ImageDraw, ImageFont

from ground3d.geometry.arrays import Image
from ground3d.geometry.camera import Camera, project
from ground3d.geometry.objects import SceneObject

_RED, _WHITE = (220, 0, 0), (255, 255, 255)
_FONT_SHARE = 0.026  # of the image's shorter side
_MIN_FONT_SIZE = 11
_PADDING = 3


@dataclass(frozen=True)
class Mark:
    """Holds the pixel at which an object's id is written."""

    object_id: int
    u: int  # column
    v: int  # row


def place_marks(camera: Camera, objects: Iterable[SceneObject]) -> list[Mark]:
    """Return a mark at the middle of each box's top face that is in frame, hidden or not, as in the paper."""
    by_id = {item.id: item for item in objects}  # an object may be both a candidate and an anchor
    pixels, depths = project(camera, np.array([item.top_center for item in by_id.values()]).reshape(-1, 3))
    return [
        Mark(object_id, int(u), int(v))
        for object_id, (u, v), depth in zip(by_id, np.floor(pixels + 0.5), depths, strict=True)
        if depth > 0 and 0 <= u < camera.width and 0 <= v < camera.height
    ]


def draw_marks(image: Image, marks: Iterable[Mark]) -> Image:
    """Return a copy of `image` with each id in red on white. A label at the border moves in until it is whole."""
    picture = PIL.Image.fromarray(image)
    draw = ImageDraw.Draw(picture)
    font = ImageFont.load_default(max(_MIN_FONT_SIZE, round(_FONT_SHARE * min(picture.size))))
    for mark in marks:
        text = str(mark.object_id)
        left, top, right, bottom = font.getbbox(text)
        width, height = right - left + 2 * _PADDING, bottom - top + 2 * _PADDING
        x = max(0, min(mark.u - width // 2, picture.width - width))
        y = max(0, min(mark.v - height // 2, picture.height - height))
        draw.rectangle((x, y, x + width - 1, y + height - 1), fill=_WHITE, outline=_RED)
        draw.text((x + _PADDING - left, y + _PADDING - top), text, fill=_RED, font=font)
    return np.array(picture)
