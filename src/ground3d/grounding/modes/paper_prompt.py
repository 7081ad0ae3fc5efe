"""Builds the paper's prompt from the objects that a command names, a marked view and depth text, trimmed to fit."""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, zip_longest

import numpy as np
from rapidfuzz import fuzz
from scipy.spatial import KDTree

from ground3d.depth.relational_text import DepthText, Sentence, describe_depth
from ground3d.errors import NoSceneError, PromptOverflowError
from ground3d.grounding.context import Context
from ground3d.grounding.evidence import Evidence
from ground3d.grounding.modes.depth_estimator import DepthEstimator
from ground3d.language.lexicon import stems
from ground3d.rendering.cameras import paper_camera, paper_radius
from ground3d.rendering.marks import draw_marks, place_marks
from ground3d.rendering.render import View, render
from ground3d.vlm.chat import Prompt, estimate_tokens
from ground3d.vlm.paper_replies import NounParse, choice_form
from ground3d.vlm.prompt_template import SYSTEM, PromptTemplate
from ground3d.world.objects import SceneObject

_UNLISTED = {stems(label) for label in ("wall", "floor", "ceiling", "object")}
_TOKENS_PER_ROW = 16  # fewer than any row takes: an object that no prompt could list gets no mark
_MIN_RATIO = 80  # exclusive: one wrong letter in five makes another word, as "cable" is to "table"


@dataclass(frozen=True)
class Selection:
    """The objects that a prompt lists, and those among them that the command names."""

    parse: NounParse
    listed: tuple[SceneObject, ...]  # the table, without the room's shell
    matches: tuple[SceneObject, ...]  # those whose label fits the target's name
    anchors: tuple[SceneObject, ...]

    @property
    def targets(self) -> tuple[SceneObject, ...]:
        return self.matches or self.listed

    @property
    def landmarks(self) -> tuple[SceneObject, ...]:
        """The objects that the camera looks at and that depths are compared with: the anchors, or else the targets."""
        return self.anchors or self.targets

    @cached_property
    def named(self) -> list[SceneObject]:
        """The targets and anchors, most relevant first. They alternate, so that neither crowds the other out."""
        turns = zip_longest(_nearest_first(self.targets, self.landmarks), _nearest_first(self.anchors, self.targets))
        return list({item.id: item for item in chain.from_iterable(turns) if item}.values())

    @cached_property
    def others(self) -> list[SceneObject]:
        named = {item.id for item in self.named}
        return _nearest_first([item for item in self.listed if item.id not in named], self.targets)


def select(parse: NounParse, objects: Iterable[SceneObject]) -> Selection:
    listed = tuple(item for item in objects if stems(item.label) not in _UNLISTED)
    if not listed:
        raise NoSceneError(
            "The table holds only walls, floors, ceilings and nameless objects, which no VLM is offered."
        )
    labels = {item.label for item in listed}
    target_labels = matching_labels(parse.target or "", labels)
    anchor_labels = {label for name in parse.anchors for label in matching_labels(name, labels)}
    return Selection(
        parse,
        listed,
        matches=tuple(item for item in listed if item.label in target_labels),
        anchors=tuple(item for item in listed if item.label in anchor_labels),
    )


def matching_labels(name: str, labels: Collection[str]) -> set[str]:
    """Return the labels that share an ending with `name`, or else the nearest in spelling, or else in head noun."""
    wanted = stems(name)
    stemmed = {label: parts for label in labels if (parts := stems(label))}
    if not wanted or not stemmed:
        return set()
    if same := {label for label, parts in stemmed.items() if _ends_in(parts, wanted) or _ends_in(wanted, parts)}:
        return same
    ratios = {label: fuzz.ratio("".join(wanted), "".join(parts)) for label, parts in stemmed.items()}
    if (best := max(ratios.values())) > _MIN_RATIO:
        return {label for label, ratio in ratios.items() if ratio == best}
    return {label for label, parts in stemmed.items() if parts[-1] == wanted[-1]}


def _ends_in(phrase: tuple[str, ...], ending: tuple[str, ...]) -> bool:
    return phrase[-len(ending) :] == ending


def _nearest_first(objects: Sequence[SceneObject], to: Sequence[SceneObject]) -> list[SceneObject]:
    if not objects:
        return []
    distances, _ = KDTree([item.center for item in to]).query(np.array([item.center for item in objects]))
    return [objects[row] for row in np.argsort(distances, kind="stable")]


@dataclass(frozen=True)
class PaperPrompt:
    """The parts of a prompt. Its items, most relevant first, are the named objects, depth sentences, other objects."""

    context: Context
    selection: Selection
    template: PromptTemplate
    views: tuple[View, ...] = ()
    depth: DepthText | None = None

    @property
    def item_count(self) -> int:
        objects = self.selection.listed if self.context.settings.show_table else self.selection.named
        return len(objects) + len(self._sentences)

    def fitted_to(self, tokens: int) -> Evidence:
        """Write the prompt with as many items as leave room for the reply in a context of `tokens`."""
        budget = tokens - self.context.settings.reply_tokens
        most = min(self.item_count, tokens)
        with self.context.watch.stage("prompt"):
            if estimate_tokens((whole := self.with_items(most)).question) <= budget:
                return whole
            if count := bisect_right(
                range(1, most), budget, key=lambda n: estimate_tokens(self.with_items(n).question)
            ):
                return self.with_items(count)
        raise PromptOverflowError(
            f"The prompt overflows {tokens} tokens with even one object. Lower 'resolution', or allow more context."
        )

    def with_items(self, count: int) -> Evidence:
        """Write the prompt with the `count` most relevant items."""
        settings, selection = self.context.settings, self.selection
        kept_sentences = sorted(self._sentence_ranking[: max(count - len(selection.named), 0)])
        sentences = [self._sentences[index].text for index in kept_sentences]
        kept = {item.id for item in (selection.named + selection.others)[: count - len(sentences)]}
        rows = [item for item in selection.listed if item.id in kept]  # in the table's order, which hints at nothing
        offered = tuple(item.id for item in rows)
        images = tuple(view.image for view in self.views if settings.show_image)
        text = self.template.write(
            self.context.command,
            rows if settings.show_table else [],
            sentences,
            has_image=bool(images),
            constrained=settings.constrained,
        )
        return Evidence(
            parse=selection.parse,
            shortlist=tuple(item.id for item in selection.targets if item.id in kept),
            offered=offered,
            left_out=self.item_count - count,
            views=self.views,
            relative_depth=self.depth.relative if self.depth else None,
            depth_text="\n".join(sentences),
            question=Prompt(SYSTEM, text, images, choice_form(offered) if settings.constrained else None),
        )

    @property
    def _sentences(self) -> tuple[Sentence, ...]:
        return self.depth.sentences if self.depth else ()

    @cached_property
    def _sentence_ranking(self) -> list[int]:
        """The sentences' indices, most relevant first. One is only as relevant as the least relevant object in it."""
        rank = {item.id: index for index, item in enumerate(self.selection.named)}
        worst = [max(rank[object_id] for object_id in sentence.object_ids) for sentence in self._sentences]
        return sorted(range(len(worst)), key=worst.__getitem__)


def build_paper_prompt(
    context: Context, nouns: NounParse, template: PromptTemplate, estimate_depth: DepthEstimator | None
) -> PaperPrompt:
    """Select the objects that `nouns` name, render a marked view of them and, given a depth source, describe it."""
    cloud, settings = context.scene.cloud, context.settings
    selection = select(nouns, context.scene.objects)
    prompt = PaperPrompt(context, selection, template)
    if not settings.show_image and not estimate_depth:
        return prompt
    if not len(cloud):
        context.fall_back(NoSceneError("The scene has no cloud to draw a view from."), "No view or depth was used.")
        return prompt
    with context.watch.stage("render"):
        camera = paper_camera(cloud, selection.landmarks, settings.resolution)
        view = render(cloud, camera, paper_radius(settings.resolution), settings.renderer, settings.render_device)
        marks = place_marks(camera, selection.named[: settings.context_tokens // _TOKENS_PER_ROW])
        prompt = replace(prompt, views=(replace(view, image=draw_marks(view.image, marks)),))
    if not estimate_depth:
        return prompt
    with context.watch.stage("depth"):
        depth_map = estimate_depth(view, context)
        text = describe_depth(depth_map, view, marks, selection.targets, selection.landmarks, context.command, settings)
    return replace(prompt, depth=text)
