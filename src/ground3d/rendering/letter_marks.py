"""Marks that hide nothing: each lies on its object if that is large, and else beside it, with a line to it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import PIL.Image
from PIL import ImageDraw, ImageFont
from scipy import ndimage

from ground3d.geometry.arrays import Floats, Image, Indices, Mask
from ground3d.geometry.camera import project
from ground3d.geometry.objects import ObjectTable
from ground3d.rendering.render import SegmentedView, View

VISIBLE = 120  # pixels; an object with fewer gets no mark
SIDE = 24  # of a mark, in pixels

_RED, _BLUE, _WHITE = (215, 0, 0), (0, 70, 215), (255, 255, 255)
_STEP = 4  # marks are placed on a grid of this many pixels
_LARGE = 12 * SIDE**2  # an object with this many pixels can spare those under a mark


@dataclass(frozen=True)
class LetterMark:
    text: str  # a candidate's letter, or a landmark's digit
    corner: tuple[int, int]  # the left column and the top row
    spot: tuple[int, int] | None = None  # on the object, if the mark is not


def place_letter_marks(shot: SegmentedView, texts: Sequence[str], objects: ObjectTable) -> list[LetterMark]:
    """`texts` has an entry for each subject. An object that no free place is left for gets no mark."""
    owner, cells = shot.owner[_STEP // 2 :: _STEP, _STEP // 2 :: _STEP], SIDE // _STEP
    small = np.append(shot.areas < _LARGE, False)[shot.owner]
    blocks = small.reshape(len(owner), _STEP, -1, _STEP)
    taken = _under(np.asarray(blocks.any(axis=1)).any(axis=2) | _small_things(shot.view, objects), cells) > 0
    crowded = _under(owner >= 0, cells)
    rows, columns = np.indices(taken.shape) + (cells - 1) / 2
    tags = []
    for subject in np.argsort(shot.areas, kind="stable"):  # the small have less choice
        own = owner == subject
        if shot.areas[subject] < VISIBLE or not own.any():
            continue
        row, column = _heart(own)
        covered = _under(own, cells)
        cost = np.where(taken, np.inf, np.hypot(rows - row, columns - column) + 12 * (crowded - covered) / cells**2)
        if np.isinf(cost.min()):
            continue
        top, left = (int(at) for at in np.unravel_index(cost.argmin(), cost.shape))
        taken[max(top - cells, 0) : top + cells + 1, max(left - cells, 0) : left + cells + 1] = True
        spot = None if covered[top, left] > 0.8 * cells**2 else (column * _STEP + _STEP // 2, row * _STEP + _STEP // 2)
        tags.append(LetterMark(texts[subject], (left * _STEP, top * _STEP), spot))
    return tags


def corner_mark(text: str, own: Mask) -> LetterMark:
    """For a picture of one object: in the corner that has least of it. A line could end on what else is in its box."""
    corners = [(left, top) for top in (0, own.shape[0] - SIDE) for left in (0, own.shape[1] - SIDE)]
    return LetterMark(text, min(corners, key=lambda at: own[at[1] : at[1] + SIDE, at[0] : at[0] + SIDE].sum()))


def draw_letter_marks(image: Image, tags: Sequence[LetterMark]) -> Image:
    """A copy of `image`, with letters on red and digits on blue."""
    picture = PIL.Image.fromarray(image)
    pen = ImageDraw.Draw(picture)
    for tag in tags:
        if tag.spot:
            line, (u, v) = [(tag.corner[0] + SIDE // 2, tag.corner[1] + SIDE // 2), tag.spot], tag.spot
            pen.line(line, _WHITE, 4)
            pen.line(line, _color(tag), 2)
            pen.ellipse((u - 3, v - 3, u + 3, v + 3), _color(tag), _WHITE)
    for tag in tags:
        left, top = tag.corner
        pen.rectangle((left, top, left + SIDE - 1, top + SIDE - 1), _color(tag), _WHITE)
        pen.text((left + SIDE / 2, top + SIDE / 2), tag.text, _WHITE, _font(), "mm", stroke_width=0.4)
    return np.array(picture)


def _small_things(view: View, objects: ObjectTable) -> Mask:
    """The cells in which a small object of the table may show, be it a subject or not."""
    camera, depth = view.camera, view.depth[_STEP // 2 :: _STEP, _STEP // 2 :: _STEP]
    pixels, depths = project(camera, objects.centers)
    sides = np.linalg.norm(objects.sizes, axis=1) * camera.intrinsic[0, 0] / np.maximum(depths, 1e-3)
    framed = (pixels > -sides[:, None]).all(axis=1) & (pixels - sides[:, None] < (camera.width, camera.height)).all(
        axis=1
    )
    cells = np.zeros(depth.shape, bool)
    for row in np.flatnonzero(framed & (depths > 0) & (sides > _STEP) & (sides**2 < 2 * _LARGE)).tolist():
        corners, reach = project(camera, objects[row].corners)
        (left, top), (right, bottom) = (
            np.maximum(ends // _STEP, 0).astype(int) for ends in (corners.min(axis=0), corners.max(axis=0) + _STEP)
        )
        cells[top:bottom, left:right] |= depth[top:bottom, left:right] > reach.min() - 0.05
    return cells


def _color(tag: LetterMark) -> tuple[int, int, int]:
    return _BLUE if tag.text.isdigit() else _RED


@cache
def _font() -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(19)


def _heart(own: Mask) -> tuple[int, int]:
    """The cell that is deepest inside."""
    depth: Floats = ndimage.uniform_filter(own.astype(np.float32), 9, mode="constant") * own
    rows, columns = np.nonzero(depth >= depth.max() - 1e-3)
    at = np.hypot(rows - rows.mean(), columns - columns.mean()).argmin()
    return int(rows[at]), int(columns[at])


def _under(cells: Mask, side: int) -> Indices:
    """How many of the cells a mark would cover, for each place of its corner."""
    sums = np.pad(cells.cumsum(axis=0).cumsum(axis=1), ((1, 0), (1, 0)))
    return np.asarray(sums[side:, side:] - sums[:-side, side:] - sums[side:, :-side] + sums[:-side, :-side])
