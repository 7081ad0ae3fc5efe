"""Puts a multiple-choice prompt to the VLM, and reads its vote."""

from functools import partial

from ground3d.errors import PromptOverflowError
from ground3d.grounding.evidence import Evidence
from ground3d.grounding.modes.hybrid.choice_prompt import ChoicePrompt
from ground3d.vlm.multiple_choice import read_vote
from ground3d.vlm.session import VlmSession


def ask_for_vote(prompt: ChoicePrompt, vlm: VlmSession, tokens: int) -> dict[str, float]:
    """Return each letter's log-probability. A server that refuses several pictures is shown the first alone."""
    context = prompt.shortlist.context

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
