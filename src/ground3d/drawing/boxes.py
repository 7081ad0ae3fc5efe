"""Draws labelled boxes on a cut-away view of the room, or on a floor plan if there is no cloud."""

from collections.abc import Sequence

import numpy as np
import PIL.Image
from PIL import ImageDraw

from ground3d.drawing.cutaway import render_cutaway
from ground3d.drawing.floor_plan import draw_floor_plan
from ground3d.drawing.highlights import WHITE, Highlight, draw_caption, draw_labels, drawing_unit
from ground3d.geometry.arrays import Image, Pixels
from ground3d.geometry.box import EDGES
from ground3d.geometry.camera import project
from ground3d.rendering.render import View
from ground3d.scene.scene import Scene

DEFAULT_SIZE = (1400, 1050)

_OVERSAMPLING = 2  # Pillow draws jagged lines, so everything is drawn large and then shrunk
_EDGE_SEGMENTS = 24  # of an edge, each either visible or hidden


def draw_boxes(
    scene: Scene, highlights: Sequence[Highlight], caption: str = "", size: tuple[int, int] = DEFAULT_SIZE
) -> Image:
    """Return a picture whose viewpoint is chosen for the first highlight.

    `size` is width and height. The caption's first line is its heading.
    """
    page = PIL.Image.new("RGB", (size[0] * _OVERSAMPLING, size[1] * _OVERSAMPLING), WHITE)
    top = draw_caption(page, caption)
    room_size = page.width, page.height - top
    view = render_cutaway(scene, [item.box for item in highlights], room_size) if len(scene.cloud) else None
    room, outlines = (
        draw_floor_plan(scene.objects, highlights, room_size) if view is None else _draw_view(view, highlights)
    )
    draw_labels(room, highlights, outlines)
    page.paste(room, (0, top))
    return np.array(page.reduce(_OVERSAMPLING))


def _draw_view(view: View, highlights: Sequence[Highlight]) -> tuple[PIL.Image.Image, list[Pixels]]:
    picture = PIL.Image.fromarray(_with_contours(view))
    draw, unit = ImageDraw.Draw(picture, "RGBA"), drawing_unit(picture)
    for rank, highlight in reversed(list(enumerate(highlights))):
        width = unit * (2.2 if rank else 3.2)
        corners = highlight.box.corners
        visible = []
        for a, b in EDGES:
            pixels, depths = project(view.camera, np.linspace(corners[a], corners[b], _EDGE_SEGMENTS + 1))
            columns, rows = pixels.astype(int).clip(0, np.array(picture.size) - 1).T
            clear = depths < view.depth[rows, columns] + 0.12
            draw.line(pixels[[0, -1]].ravel().tolist(), (*highlight.color, 130), max(1, round(width / 2)))
            visible += [pixels[n : n + 2].ravel().tolist() for n in range(_EDGE_SEGMENTS) if clear[n] or clear[n + 1]]
        for color, thickness in ((WHITE, width + 1.4 * unit), (highlight.color, width)):
            for segment in visible:
                draw.line(segment, color, round(thickness))
    return picture, [project(view.camera, item.box.corners)[0] for item in highlights]


def _with_contours(view: View) -> Image:
    """Darken what lies just behind something nearer, which lets shapes stand out of flat or missing colour."""
    step = max(1, view.camera.width // 700)
    depth = np.where(view.alpha, view.depth, view.depth[view.alpha].max(initial=0))
    padded = np.pad(depth, step, mode="edge")
    beside = padded[: -2 * step, step:-step] + padded[2 * step :, step:-step]
    beside += padded[step:-step, : -2 * step] + padded[step:-step, 2 * step :]
    behind = (4 * depth - beside - 0.08).clip(0, 0.6)
    return np.asarray(view.image * (1 - 0.4 * behind)[..., None], np.uint8)
