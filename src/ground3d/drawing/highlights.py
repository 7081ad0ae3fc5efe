"""Defines a highlighted box, and writes the labels and the caption of a picture."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import PIL.Image
from PIL import ImageDraw, ImageFont

from ground3d.geometry.arrays import Pixels
from ground3d.geometry.box import Box

Color = tuple[int, int, int]
_Rectangle = tuple[float, float, float, float]

WHITE: Color = (255, 255, 255)
TEXT_COLOR: Color = (32, 36, 44)
MUTED_COLOR: Color = (104, 110, 122)

_MAX_LABEL_LENGTH = 40


@dataclass(frozen=True)
class Highlight:
    """Holds a box to draw, with its label and colour."""

    box: Box
    label: str
    color: Color


def drawing_unit(picture: PIL.Image.Image) -> float:
    """Return a thousandth of the width. Lines and letters are measured in it, so that every size looks alike."""
    return picture.width / 1000


def scaled_font(picture: PIL.Image.Image, units: float) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(max(8.0, units * drawing_unit(picture)))


def draw_labels(picture: PIL.Image.Image, highlights: Sequence[Highlight], outlines: Sequence[Pixels]) -> None:
    """Label each outline, at the nearest position that covers no other outline or label."""
    draw, font, unit = ImageDraw.Draw(picture), scaled_font(picture, 16), drawing_unit(picture)
    taken: list[_Rectangle] = [(*outline.min(axis=0), *outline.max(axis=0)) for outline in outlines]
    labels = []
    for highlight, outline, bounds in zip(highlights, outlines, taken[:], strict=True):
        text = " ".join(highlight.label.split())[:_MAX_LABEL_LENGTH]
        positions = _label_positions(bounds, draw.textlength(text, font) + 16 * unit, 26 * unit, picture.size)
        position = min(positions, key=lambda position: sum(_overlap(position, other) for other in taken))
        taken += [position] * 4  # to cover a label is worse than to cover a box
        x, y = (position[0] + position[2]) / 2, (position[1] + position[3]) / 2
        line_end = tuple(outline[((outline - (x, y)) ** 2).sum(axis=1).argmin()])
        draw.line([(x, y), line_end], highlight.color, round(2 * unit))
        labels.append((position, (x, y), text, highlight.color))
    for position, middle, text, color in reversed(labels):
        draw.rounded_rectangle(position, 6 * unit, color, WHITE, round(unit))
        draw.text(middle, text, WHITE, font, anchor="mm")


def draw_caption(picture: PIL.Image.Image, caption: str) -> int:
    """Write the first line large and the others small, along the top. Returns the first free row."""
    draw, unit = ImageDraw.Draw(picture), drawing_unit(picture)
    heading, *notes = caption.splitlines() or [""]
    row = 18 * unit
    for text, units, color in [(heading, 28, TEXT_COLOR), *((note, 16, MUTED_COLOR) for note in notes)]:
        font, rest = scaled_font(picture, units), text.strip()
        for last in (False, True):
            if not rest:
                break
            fits = max(1, int(len(rest) * 920 * unit / max(draw.textlength(rest, font), 1)))
            cut = len(rest) if len(rest) <= fits else rest.rfind(" ", 1, fits) + 1 or fits
            line, rest = rest[:cut].rstrip(), rest[cut:]
            draw.text((picture.width / 2, row), line + "..." * (last and bool(rest)), color, font, anchor="ma")
            row += 1.35 * units * unit
    return min(round(row), picture.height // 2)


def _label_positions(around: _Rectangle, width: float, height: float, size: tuple[int, int]) -> list[_Rectangle]:
    left, top, right, bottom = around
    x, y = (left + right - width) / 2, (top + bottom - height) / 2
    positions = []
    for gap, side in product((0.3 * height, 1.5 * height, 2.7 * height), range(4)):
        u, v = [(x, top - gap - height), (x, bottom + gap), (right + gap, y), (left - gap - width, y)][side]
        u, v = max(0, min(u, size[0] - width)), max(0, min(v, size[1] - height))
        positions.append((u, v, u + width, v + height))
    return positions


def _overlap(a: _Rectangle, b: _Rectangle) -> float:
    return max(0, min(a[2], b[2]) - max(a[0], b[0])) * max(0, min(a[3], b[3]) - max(a[1], b[1]))
