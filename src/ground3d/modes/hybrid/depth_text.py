"""Writes the depth text of `hybrid`: how the shortlisted objects lie, as measured in its pictures."""

from collections.abc import Iterator, Sequence

import numpy as np

from ground3d.depth import layout_text as say
from ground3d.depth.fusion import MetricDepth, aligned, locate
from ground3d.depth.layout_text import Layout
from ground3d.modes.depth_estimator import DepthEstimator
from ground3d.modes.hybrid.shortlist import Shortlist
from ground3d.modes.hybrid.views import Picture


def describe_layout(shortlist: Shortlist, pictures: Sequence[Picture], estimate_depth: DepthEstimator | None) -> str:
    """Return the sentences, one a line. Without `estimate_depth`, depth is the z-buffer's."""
    subjects, views = list(shortlist.marks.values()), [picture.rendered for picture in pictures if picture.rendered]
    depths = [
        aligned(estimate_depth(rendered.view, shortlist.context), rendered.view)
        if estimate_depth
        else MetricDepth(rendered.view.depth)
        for rendered in views
    ]
    positions = locate(views, depths) if views else np.full((len(subjects), 3), np.nan)
    names = [*shortlist.candidates, *(f"landmark {digit}" for digit in shortlist.anchors)]
    return "\n".join(_sentences(shortlist, Layout(subjects, names, len(shortlist.candidates), positions), pictures))


def _sentences(shortlist: Shortlist, layout: Layout, pictures: Sequence[Picture]) -> Iterator[str]:
    context, subjects = shortlist.context, list(layout.objects)
    for number, picture in enumerate(pictures if context.settings.show_image else (), start=1):
        if picture.rendered and picture.marked is not None:
            yield from say.in_picture(
                layout, picture.rendered.view.camera, picture.marked, number, from_above=number > 1
            )
    for anchor in range(layout.candidates, len(subjects)):
        yield from say.by_distance(layout, anchor)
    pairs = (pair for rank in range(layout.candidates) for pair in shortlist.scores.anchor_pairs_of(rank))
    marked = ([subjects.index(item) for item in pair] for pair in pairs if all(item in subjects for item in pair))
    for one, other in sorted({(min(pair), max(pair)) for pair in marked}):
        yield from say.between(layout, one, other)
    yield from say.by_height(layout)
    yield from say.by_bulk(layout)
    if context.robot_pose is not None:
        yield from say.from_robot(layout, context.robot_pose)
