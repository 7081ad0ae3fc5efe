"""Builds `hybrid`'s multiple-choice prompt from its pictures and depth text, trimmed to fit the VLM's context."""

from dataclasses import dataclass

from ground3d.errors import PromptOverflowError
from ground3d.evidence import Evidence
from ground3d.modes.depth_estimator import DepthEstimator
from ground3d.modes.hybrid.depth_text import describe_layout
from ground3d.modes.hybrid.shortlist import Shortlist
from ground3d.modes.hybrid.views import Picture, render_pictures
from ground3d.vlm.chat import estimate_tokens
from ground3d.vlm.multiple_choice import choice_prompt
from ground3d.vlm.noun_parse import NounParse


@dataclass(frozen=True)
class ChoicePrompt:
    """The parts of a prompt. The first picture is the one that matters most."""

    shortlist: Shortlist
    pictures: list[Picture]
    estimate_depth: DepthEstimator | None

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
            question=choice_prompt(
                context.command,
                shortlist.candidates,
                shortlist.anchors,
                [(picture.image, picture.caption) for picture in pictures],
                depth_text,
                described=context.settings.show_table,
            ),
        )


def build_choice_prompt(shortlist: Shortlist, estimate_depth: DepthEstimator | None) -> ChoicePrompt:
    """Render the pictures of a shortlist, unless the setting 'show_image' is off."""
    with shortlist.context.watch.stage("render"):
        pictures = render_pictures(shortlist) if shortlist.context.settings.show_image else []
    return ChoicePrompt(shortlist, pictures, estimate_depth)
