"""Marks objects in a view: with their ids as SeeGround does (FAM), or with `hybrid`'s letters, which hide nothing."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import PIL.Image
from PIL import ImageDraw, ImageFont
from scipy import ndimage

from ground3d.geometry.arrays import Floats, Image, Indices, Mask
from ground3d.geometry.camera import Camera, project
from ground3d.rendering.render import SegmentedView, View
from ground3d.world.objects import ObjectTable, SceneObject

MIN_VISIBLE_PIXELS = 120  # an object with fewer gets no letter mark
MARK_SIZE = 24  # of a letter mark, in pixels
_STEP = 4  # letter marks are placed on a grid of this many pixels
_MIN_LARGE_PIXELS = 12 * MARK_SIZE**2  # an object with this many pixels can spare those under a mark

_FONT_SHARE = 0.026  # of the image's shorter side, for ids
_MIN_FONT_SIZE = 11
_PADDING = 3
_ID_RED, _RED, _BLUE, _WHITE = (220, 0, 0), (215, 0, 0), (0, 70, 215), (255, 255, 255)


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
        draw.rectangle((x, y, x + width - 1, y + height - 1), fill=_WHITE, outline=_ID_RED)
        draw.text((x + _PADDING - left, y + _PADDING - top), text, fill=_ID_RED, font=font)
    return np.array(picture)


@dataclass(frozen=True)
class LetterMark:
    """Holds the text of a mark and its position in the picture."""

    text: str  # a candidate's letter, or a landmark's digit
    corner: tuple[int, int]  # the left column and the top row
    line_end: tuple[int, int] | None = None  # where a line ends on the object, if the mark lies beside it

    @property
    def color(self) -> tuple[int, int, int]:
        return _BLUE if self.text.isdigit() else _RED


def place_letter_marks(rendered: SegmentedView, texts: Sequence[str], objects: ObjectTable) -> list[LetterMark]:
    """Place each subject's entry of `texts` where it hides nothing small. One that finds no room gets no mark."""
    owner, cells = rendered.owner[_STEP // 2 :: _STEP, _STEP // 2 :: _STEP], MARK_SIZE // _STEP
    small = np.append(rendered.areas < _MIN_LARGE_PIXELS, False)[rendered.owner]
    small_cells = np.asarray(small.reshape(len(owner), _STEP, -1, _STEP).any(axis=1)).any(axis=2)
    taken = _window_sums(small_cells | _small_object_cells(rendered.view, objects), cells) > 0
    crowded = _window_sums(owner >= 0, cells)
    rows, columns = np.indices(taken.shape) + (cells - 1) / 2
    marks = []
    # Small subjects are marked first, since they have fewer places for a mark.
    for subject in np.argsort(rendered.areas, kind="stable"):
        mask = owner == subject
        if rendered.areas[subject] < MIN_VISIBLE_PIXELS or not mask.any():
            continue
        row, column = _innermost_cell(mask)
        covered = _window_sums(mask, cells)
        cost = np.where(taken, np.inf, np.hypot(rows - row, columns - column) + 12 * (crowded - covered) / cells**2)
        if np.isinf(cost.min()):
            continue
        top, left = (int(index) for index in np.unravel_index(cost.argmin(), cost.shape))
        taken[max(top - cells, 0) : top + cells + 1, max(left - cells, 0) : left + cells + 1] = True
        is_on_object = covered[top, left] > 0.8 * cells**2
        line_end = None if is_on_object else (column * _STEP + _STEP // 2, row * _STEP + _STEP // 2)
        marks.append(LetterMark(texts[subject], (left * _STEP, top * _STEP), line_end))
    return marks


def corner_mark(text: str, mask: Mask) -> LetterMark:
    """Place a close-up's mark in the corner that shows least of the object, with no leader line."""
    corners = [(left, top) for top in (0, mask.shape[0] - MARK_SIZE) for left in (0, mask.shape[1] - MARK_SIZE)]
    return LetterMark(text, min(corners, key=lambda uv: mask[uv[1] :, uv[0] :][:MARK_SIZE, :MARK_SIZE].sum()))


def draw_letter_marks(image: Image, marks: Sequence[LetterMark]) -> Image:
    """Return a copy of `image` with letters on red and digits on blue."""
    picture = PIL.Image.fromarray(image)
    draw, font = ImageDraw.Draw(picture), ImageFont.load_default(19)
    for mark in marks:
        if mark.line_end:
            u, v = mark.line_end
            line = [(mark.corner[0] + MARK_SIZE // 2, mark.corner[1] + MARK_SIZE // 2), (u, v)]
            draw.line(line, _WHITE, 4)
            draw.line(line, mark.color, 2)
            draw.ellipse((u - 3, v - 3, u + 3, v + 3), mark.color, _WHITE)
    for mark in marks:
        left, top = mark.corner
        draw.rectangle((left, top, left + MARK_SIZE - 1, top + MARK_SIZE - 1), mark.color, _WHITE)
        draw.text((left + MARK_SIZE / 2, top + MARK_SIZE / 2), mark.text, _WHITE, font, "mm", stroke_width=0.4)
    return np.array(picture)


def _small_object_cells(view: View, objects: ObjectTable) -> Mask:
    """Return the cells in which a small object of the table may show, be it a subject or not."""
    camera, depth = view.camera, view.depth[_STEP // 2 :: _STEP, _STEP // 2 :: _STEP]
    pixels, depths = project(camera, objects.centers)
    sides = np.linalg.norm(objects.sizes, axis=1) * camera.intrinsic[0, 0] / np.maximum(depths, 1e-3)
    framed = ((pixels > -sides[:, None]) & (pixels - sides[:, None] < (camera.width, camera.height))).all(axis=1)
    cells = np.zeros(depth.shape, bool)
    for row in np.flatnonzero(framed & (depths > 0) & (sides > _STEP) & (sides**2 < 2 * _MIN_LARGE_PIXELS)).tolist():
        corners, corner_depths = project(camera, objects[row].corners)
        left, top = np.maximum(corners.min(axis=0) // _STEP, 0).astype(int)
        right, bottom = np.maximum((corners.max(axis=0) + _STEP) // _STEP, 0).astype(int)
        cells[top:bottom, left:right] |= depth[top:bottom, left:right] > corner_depths.min() - 0.05
    return cells


def _innermost_cell(mask: Mask) -> tuple[int, int]:
    """Return the row and column of the cell that is deepest inside `mask`."""
    depth: Floats = ndimage.uniform_filter(mask.astype(np.float32), 9, mode="constant") * mask
    rows, columns = np.nonzero(depth >= depth.max() - 1e-3)
    index = np.hypot(rows - rows.mean(), columns - columns.mean()).argmin()
    return int(rows[index]), int(columns[index])


def _window_sums(cells: Mask, side: int) -> Indices:
    """Return how many of `cells` a mark would cover, for each position of its corner."""
    sums = np.pad(cells.cumsum(axis=0).cumsum(axis=1), ((1, 0), (1, 0)))
    return np.asarray(sums[side:, side:] - sums[:-side, side:] - sums[side:, :-side] + sums[:-side, :-side])
