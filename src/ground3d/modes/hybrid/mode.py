"""The steps of `hybrid`: shortlist by geometry, show the VLM lettered views, and fuse its vote with the scores."""

from dataclasses import replace
from functools import partial

from ground3d.answer import Decision
from ground3d.context import Context
from ground3d.errors import InputError, ModelError, PromptOverflowError
from ground3d.evidence import Evidence
from ground3d.language.parser import parse
from ground3d.modes.depth_estimator import DepthEstimator
from ground3d.modes.hybrid.choice_prompt import ChoicePrompt, reason_prompt
from ground3d.modes.hybrid.shortlist import Shortlist
from ground3d.modes.hybrid.vote_fusion import fuse, vote_of
from ground3d.modes.protocol import Mode, warm_up_vlm
from ground3d.scoring.scores import Scores, score, vocabulary_of
from ground3d.settings import Settings
from ground3d.vlm.multiple_choice import read_reason, read_vote
from ground3d.vlm.paper_replies import NounParse
from ground3d.vlm.session import VlmSession, open_vlm


class HybridMode(Mode):
    """Lets geometry decide where it is sure, and otherwise asks the VLM one multiple-choice question."""

    def __init__(self, settings: Settings) -> None:
        if settings.prompt_template:
            raise InputError("A 'prompt_template' is for the modes 'seeground' and 'rdt'. Set 'mode' to one of them.")
        self._vlm = open_vlm(settings)
        self._depth = None if settings.depth in ("auto", "zbuffer") else DepthEstimator(settings)

    def decide(self, context: Context, scores: Scores) -> Decision:
        trace, shortlist = context.trace, Shortlist(context, scores)
        trace.nouns = NounParse.of(scores.query)
        if not shortlist.needs_vlm:
            return shortlist.geometric
        vlm = VlmSession(self._vlm, context.settings, context.watch, trace.usage)
        tokens = vlm.context_tokens()
        votes = _ask_for_vote(context, ChoicePrompt(shortlist, self._depth), vlm, tokens)
        trace.vote = vote_of(shortlist, votes)
        return fuse(shortlist, trace.vote, _ask_for_reason(context, vlm, votes))

    def evidence(self, context: Context, scores: Scores) -> Evidence:
        return ChoicePrompt(Shortlist(context, scores), self._depth).fitted_to(context.settings.context_tokens)

    def review_reply(self, context: Context, scores: Scores, command: str, decision: Decision) -> Decision:
        """Put a reply such as "the leather one" to the VLM, after the command that it adds to."""
        if decision.status != "ambiguous" or not Shortlist(context, scores).depends_on_appearance:
            return decision
        scene, whole = context.scene, f"{command}, {context.command}"[-context.settings.max_command_length :]
        whole_scores = score(scene, parse(whole, vocabulary_of(scene)), context.settings, context.robot_pose)
        reviewed = self.decide(replace(context, command=whole), whole_scores)
        was_in_question = reviewed.candidates[0].id in {item.id for item in decision.candidates}
        return reviewed if reviewed.decided_by == "vlm" and reviewed.status == "found" and was_in_question else decision

    def warm_up(self, context: Context, scores: Scores) -> None:
        ChoicePrompt(Shortlist(context, scores), self._depth).with_pictures(1)
        warm_up_vlm(self._vlm, context)


def _ask_for_vote(context: Context, prompt: ChoicePrompt, vlm: VlmSession, tokens: int) -> dict[str, float]:
    """Return each letter's log-probability. A server that refuses several pictures is shown the first alone."""

    def ask(evidence: Evidence) -> dict[str, float]:
        context.trace.evidence = evidence
        return vlm.ask("choose", evidence.question, partial(read_vote, letters=evidence.question.letters))

    evidence = prompt.fitted_to(tokens)
    try:
        return ask(evidence)
    except PromptOverflowError as error:
        if len(evidence.question.images) <= 1:
            raise
        context.fall_back(error, "It was shown the first picture alone.")
        return ask(prompt.with_pictures(1))


def _ask_for_reason(context: Context, vlm: VlmSession, votes: dict[str, float]) -> str:
    """Return the VLM's own words for its vote, if the setting 'explain' asks for them."""
    if not context.settings.explain or not (evidence := context.trace.evidence):
        return ""
    try:
        return vlm.ask("explain", reason_prompt(evidence.question, max(votes, key=votes.__getitem__)), read_reason)
    except ModelError as error:
        context.fall_back(error, "The VLM's vote counts without its reason.")
        return ""
