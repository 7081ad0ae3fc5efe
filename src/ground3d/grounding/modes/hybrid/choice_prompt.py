"""Builds `hybrid`'s multiple-choice prompt from its pictures and the depth text that is measured in them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ground3d.depth import layout_text as say
from ground3d.depth.fusion import MetricDepth, align_depth, locate_objects
from ground3d.depth.layout_text import Layout
from ground3d.errors import PromptOverflowError
from ground3d.grounding.evidence import Evidence
from ground3d.grounding.modes.depth_estimator import DepthEstimator
from ground3d.grounding.modes.hybrid.shortlist import Shortlist
from ground3d.grounding.modes.hybrid.views import Picture, render_pictures
from ground3d.vlm.chat import Prompt, escape_text, estimate_tokens
from ground3d.vlm.multiple_choice import NONE_LETTER
from ground3d.vlm.paper_replies import NounParse
from ground3d.world.objects import SceneObject

_SYSTEM = "You find the object that a description means in a scanned room."
_MAX_LABEL_LENGTH = 60


class ChoicePrompt:
    """Renders a shortlist's pictures, the most important first, and writes prompts with them."""

    def __init__(self, shortlist: Shortlist, estimate_depth: DepthEstimator | None) -> None:
        self.shortlist, self.estimate_depth = shortlist, estimate_depth
        with shortlist.context.watch.stage("render"):
            self.pictures = render_pictures(shortlist) if shortlist.context.settings.show_image else []

    def fitted_to(self, tokens: int) -> Evidence:
        """Write the prompt with all the pictures if they fit in a context of `tokens`, or else with the first."""
        budget = tokens - self.shortlist.context.settings.reply_tokens
        for count in (len(self.pictures), 1):
            if estimate_tokens((evidence := self.with_pictures(count)).question) <= budget:
                return evidence
        raise PromptOverflowError(f"The prompt overflows {tokens} tokens with even one picture. Allow more context.")

    def with_pictures(self, count: int) -> Evidence:
        """Write the prompt with the first `count` pictures, and the depth text that is measured in them."""
        shortlist, context, pictures = self.shortlist, self.shortlist.context, self.pictures[:count]
        depth_text = ""
        if shortlist.depends_on_position:
            with context.watch.stage("depth"):
                depth_text = describe_layout(shortlist, pictures, self.estimate_depth)
        ids = tuple(item.id for item in shortlist.candidates.values())
        return Evidence(
            parse=NounParse.of(shortlist.scores.query),
            shortlist=ids,
            offered=ids,
            marks={mark: item.id for mark, item in shortlist.marks.items()},
            left_out=len(self.pictures) - len(pictures),
            views=tuple(view for picture in pictures if (view := picture.view)),
            relative_depth=None,
            depth_text=depth_text,
            question=_prompt(shortlist, pictures, depth_text),
        )


def _prompt(shortlist: Shortlist, pictures: Sequence[Picture], depth_text: str) -> Prompt:
    """Word the question. It hides geometry's ranking, lest that sway the VLM."""
    context, candidates, letters = shortlist.context, shortlist.candidates, sorted(shortlist.candidates)
    table = "\n".join(f"{letter}: {_label(candidates[letter])}, {_size(candidates[letter])}" for letter in letters)
    parts = [
        "\n".join(f"Picture {number} {picture.caption}." for number, picture in enumerate(pictures, start=1)),
        "Red letters mark the candidates, and blue digits mark landmarks." if pictures else "",
        table if context.settings.show_table else "",
        "\n".join(f"Landmark {digit}: {_label(item)}" for digit, item in shortlist.anchors.items()),
        depth_text and f"Measured in the room:\n{depth_text}",
        f"Description: {escape_text(context.command)}",
        f"Which is meant? Reply with one letter: {', '.join(letters)}, or {NONE_LETTER} for none of these.",
    ]
    images = tuple(picture.image for picture in pictures)
    return Prompt(_SYSTEM, "\n\n".join(filter(None, parts)), images, letters=(*letters, NONE_LETTER))


def describe_layout(shortlist: Shortlist, pictures: Sequence[Picture], estimate_depth: DepthEstimator | None) -> str:
    """Describe the shortlist's layout, a sentence a line. Depth is the z-buffer's unless a model is given."""
    subjects, views = list(shortlist.marks.values()), [picture.rendered for picture in pictures if picture.rendered]
    depths = [
        align_depth(estimate_depth(rendered.view, shortlist.context), rendered.view)
        if estimate_depth
        else MetricDepth(rendered.view.depth)
        for rendered in views
    ]
    positions = locate_objects(views, depths) if views else np.full((len(subjects), 3), np.nan)
    names = [*shortlist.candidates, *(f"landmark {digit}" for digit in shortlist.anchors)]
    return "\n".join(_sentences(shortlist, Layout(subjects, names, len(shortlist.candidates), positions), pictures))


def _sentences(shortlist: Shortlist, layout: Layout, pictures: Sequence[Picture]) -> Iterator[str]:
    context, subjects = shortlist.context, list(layout.objects)
    for number, picture in enumerate(pictures, start=1):
        if picture.rendered and picture.marked is not None:
            camera = picture.rendered.view.camera
            yield from say.in_picture(layout, camera, picture.marked, number, from_above=number > 1)
    for anchor in range(layout.candidates, len(subjects)):
        yield from say.by_distance(layout, anchor)
    pairs = (pair for rank in range(layout.candidates) for pair in shortlist.scores.anchor_pairs_of(rank))
    marked = ([subjects.index(item) for item in pair] for pair in pairs if all(item in subjects for item in pair))
    for one, other in sorted({(min(pair), max(pair)) for pair in marked}):
        yield from say.between(layout, one, other)
    yield from say.by_height(layout)
    yield from say.by_volume(layout)
    if context.robot_pose is not None:
        yield from say.from_robot(layout, context.robot_pose)


def reason_prompt(prompt: Prompt, letter: str) -> Prompt:
    """Return a prompt that asks why `letter` is right. It shares the first one's prefix, which a server has cached."""
    answer = "none of these" if letter == NONE_LETTER else letter
    text = f"{prompt.text.rpartition('Which is meant?')[0]}The answer is {answer}. Say why, in one sentence."
    return replace(prompt, text=text, letters=())


def _label(item: SceneObject) -> str:
    return escape_text(item.label[:_MAX_LABEL_LENGTH])


def _size(item: SceneObject) -> str:
    return f"{max(item.size[:2]):.1f} by {min(item.size[:2]):.1f} m, {item.size[2]:.1f} m tall"
