"""Lets a VLM earn the weight of its vote, by answering questions whose answers are known."""

import logging
from dataclasses import dataclass, replace

from ground3d.errors import ModelTimeoutError, ModelUnavailableError
from ground3d.grounding.modes.hybrid.choice_prompt import ChoicePrompt
from ground3d.grounding.modes.hybrid.trial_questions import ANSWERS, trial_question
from ground3d.grounding.modes.hybrid.voting import ask_for_vote
from ground3d.settings import Settings
from ground3d.timing import ModelLock, Stopwatch
from ground3d.vlm.chat import Vlm
from ground3d.vlm.multiple_choice import NoVoteError
from ground3d.vlm.session import VlmSession

EARNED_WEIGHT = 0.4
PASS_MARK = 7  # of ten questions with four choices each, which guessing reaches once in 285 trials


class FailedTrialError(ModelUnavailableError):
    """Means that the model answers, but too badly for its vote to count."""


@dataclass(frozen=True)
class Tally:
    """Holds how one model has done so far."""

    model: str = ""
    asked: int = 0
    right: int = 0
    unanswered: int = 0

    @property
    def has_passed(self) -> bool:
        return self.right >= PASS_MARK

    @property
    def is_final(self) -> bool:
        return self.has_passed or self.asked - self.right > len(ANSWERS) - PASS_MARK

    def __str__(self) -> str:
        unanswered = f", and gave no letter for {self.unanswered}" if self.unanswered else ""
        return f"It got {self.right} of {self.asked} test questions right{unanswered}"


class VlmTrial:
    """Tries a model once. A trial that an outage or a deadline interrupts goes on at the next call."""

    def __init__(self, vlm: Vlm, settings: Settings) -> None:
        self._vlm = vlm
        # A server that takes only one picture is tried with one.
        self._settings = settings.model_copy(update={"fallback": True})
        self._lock = ModelLock()
        self.tally = Tally()

    def earned_weight(self, seconds: float) -> float:
        """Return the weight of the model's vote, within `seconds`.

        Raises:
            FailedTrialError: If the model has earned none.
            ModelError: If the trial could not be finished now.
        """
        watch = Stopwatch(max(seconds, 1e-6))
        model = self._vlm.model_name(min(seconds, self._settings.vlm_timeout))
        tally = self.tally
        if tally.model != model or not tally.is_final:
            try:
                tally = self._lock.take(watch.seconds_left, "The VLM", lambda: self._finish(model, watch))
            except ModelTimeoutError as error:
                raise ModelTimeoutError(f"{error} Its trial goes on at the next command.") from None
        if not tally.has_passed:
            raise FailedTrialError(_why_failed(tally))
        return EARNED_WEIGHT

    def _finish(self, model: str, watch: Stopwatch) -> Tally:
        if self.tally.model != model:  # a server may come back with another model
            self.tally = Tally(model)
        while not self.tally.is_final:
            self.tally = self._after_question(self.tally, watch)
            if self.tally.is_final and not self.tally.has_passed:
                logging.getLogger(__name__).warning("%s", _why_failed(self.tally))
        return self.tally

    def _after_question(self, tally: Tally, watch: Stopwatch) -> Tally:
        vlm = VlmSession(self._vlm, self._settings, watch)
        tokens = vlm.context_tokens()
        prompt = ChoicePrompt(trial_question(tally.asked, self._settings, watch), None)
        try:
            votes = ask_for_vote(prompt, vlm, tokens)
        except NoVoteError:
            return replace(tally, asked=tally.asked + 1, unanswered=tally.unanswered + 1)
        favourites = [letter for letter, vote in votes.items() if vote == max(votes.values())]
        return replace(tally, asked=tally.asked + 1, right=tally.right + (favourites == [ANSWERS[tally.asked]]))


def _why_failed(tally: Tally) -> str:
    return (
        f"The VLM {tally.model!r} gets no vote. {tally}, where {PASS_MARK} of {len(ANSWERS)} rule out guessing. "
        "Use a stronger model, or set 'vlm_weight'."
    )
