"""Draws a floor plan of the objects, for a scene that has boxes and no cloud."""

from collections.abc import Sequence

import numpy as np
import PIL.Image
from PIL import ImageDraw

from ground3d.drawing.highlights import MUTED_COLOR, TEXT_COLOR, WHITE, Highlight, drawing_unit, scaled_font
from ground3d.geometry.arrays import Pixels
from ground3d.geometry.box import Box
from ground3d.geometry.objects import ObjectTable

_BOTTOM_FACE = [0, 2, 6, 4]  # rows of `Box.corners`, going round
_GREY = (170, 175, 185)
_MAX_LABELS = 200


def draw_floor_plan(
    objects: ObjectTable, highlights: Sequence[Highlight], size: tuple[int, int]
) -> tuple[PIL.Image.Image, list[Pixels]]:
    """Return the plan, with x to the right and y up, and each highlight's outline on it."""
    picture = PIL.Image.new("RGB", size, WHITE)
    boxes = [*objects, *(item.box for item in highlights)]
    if not boxes:
        return picture, []
    corners = np.concatenate([box.corners[:, :2] for box in boxes])
    middle = (corners.min(axis=0) + corners.max(axis=0)) / 2
    scale = 0.86 * np.min(size / np.maximum(np.ptp(corners, axis=0), 2.0))

    def outline(box: Box) -> Pixels:
        return np.asarray((box.corners[_BOTTOM_FACE, :2] - middle) * (scale, -scale) + np.array(size) / 2)

    draw, unit, font = ImageDraw.Draw(picture, "RGBA"), drawing_unit(picture), scaled_font(picture, 11)
    smallest_first = sorted(objects, key=lambda item: item.size[0] * item.size[1])
    for item in reversed(smallest_first):
        draw.polygon(outline(item).ravel().tolist(), (*(item.color or _GREY), 70), MUTED_COLOR)
    outlines = [outline(item.box) for item in highlights]
    for highlight, pixels in zip(highlights[::-1], outlines[::-1], strict=True):
        draw.polygon(pixels.ravel().tolist(), (*highlight.color, 90))
        draw.line(pixels[[0, 1, 2, 3, 0, 1]].ravel().tolist(), highlight.color, round(3 * unit), "curve")

    written = np.zeros(size[::-1], bool)
    for item in smallest_first[:_MAX_LABELS]:
        if any(item.center == highlight.box.center for highlight in highlights):
            continue
        name, (x, y) = " ".join(item.label.split())[:24], outline(item).mean(axis=0)
        for row in (y, y + 15 * unit, y - 15 * unit):
            left, top, right, bottom = (max(0, int(side)) for side in draw.textbbox((x, row), name, font, "mm"))
            if not written[top:bottom, left:right].any():
                written[top:bottom, left:right] = True
                draw.text((x, row), name, TEXT_COLOR, font, "mm")
                break

    x, y = 0.07 * size[0], 0.975 * size[1]
    draw.line([(x, y), (x + scale, y)], TEXT_COLOR, round(2 * unit))
    draw.text((x + scale + 6 * unit, y), "1 m", TEXT_COLOR, font, "lm")
    return picture, outlines
