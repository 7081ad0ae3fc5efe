"""Reads the VLM's reply to `hybrid`'s multiple-choice prompt as a vote over the candidates' letters."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import exp, log

import numpy as np

from ground3d.errors import UnusableReplyError, one_line
from ground3d.geometry.arrays import Floats
from ground3d.vlm.chat import Reply, printable_line, without_reasoning

LETTERS = "ABCDEF"
NONE_LETTER = "N"  # none of these

_MIN_LETTER_SHARE = 0.5  # of the probability; with less, the model was about to say something else
# Lower values are raised to this, since a model that is more confident is not right more often.
_MIN_LOG_PROBABILITY = -10.0
_UNCHOSEN_LOG_PROBABILITY = -6.0  # of each other letter, where a server gives none
# A capital that stands alone, and is not the article in "A chair".
_LETTER = re.compile(r"(?<![\w'])(?!A (?!is\b|or\b|and\b)[a-z])([A-Z])(?![\w'])|\b[Nn]one\b")
# A reply that opens with its answer, as "B" and "**B.** It is not red" do.
_OPENING_ANSWER = re.compile(r"\W*[A-Z][*)\]\"']*(?:[.:\n]|$)")
# What makes a letter in a sentence no choice: "not A", "I can't see B", "is it C?".
_DOUBT = re.compile(
    r"\?|n['\N{RIGHT SINGLE QUOTATION MARK}]t\b"
    r"|\b(?:no|not|cannot|unable|unclear|unsure|sorry|if|whether|maybe|perhaps|or|except|let)\b",
    re.IGNORECASE,
)


class NoVoteError(UnusableReplyError):
    """Means that the model replied, but chose no letter."""


def read_vote(reply: Reply, letters: Sequence[str]) -> dict[str, float]:
    """Return each letter's log-probability, less that of the likeliest.

    Raises:
        NoVoteError: If the letters hold no more than half of the model's probability, or its words choose none.
    """
    text = without_reasoning(reply.text).strip()
    chosen = _chosen_in_words(text, reply.cut_short, letters)
    # The first token is the answer only if it is the whole reply, or the letter that the reply chooses.
    opener = next(iter(reply.first_token), None)
    if text and opener is not None and (reply.reply_tokens == 1 or _as_letter(opener).upper() == chosen):
        return _vote_by_probability(reply.first_token, letters, text)
    if chosen is None:
        raise NoVoteError(f"The VLM's reply is not one of {', '.join(letters)}: {one_line(text, 80)!r}.")
    return {letter: 0.0 if letter == chosen else _UNCHOSEN_LOG_PROBABILITY for letter in letters}


def _chosen_in_words(text: str, cut_short: bool, letters: Sequence[str]) -> str | None:
    """Return the one letter that the text names, unless it denies it, doubts it or breaks off."""
    text = text.upper() if len(text) == 1 else text
    named = {found[1] or NONE_LETTER for found in _LETTER.finditer(text)} & set(letters)
    is_plain = _OPENING_ANSWER.match(text) or text.lower() == "none" or not (cut_short or _DOUBT.search(text))
    return named.pop() if len(named) == 1 and is_plain else None


def _vote_by_probability(first_token: Mapping[str, float], letters: Sequence[str], text: str) -> dict[str, float]:
    listed = _by_letter(first_token, letters)
    if (share := sum(map(exp, listed.values()))) <= _MIN_LETTER_SHARE:
        raise NoVoteError(
            f"The VLM's reply is not one of {', '.join(letters)}: "
            f"it began {one_line(text, 80)!r}, and gave those letters only {share:.0%}."
        )
    unlisted = min(*first_token.values(), log(max(1 - sum(map(exp, first_token.values())), 1e-9)))
    best = max(listed.values())
    return {letter: max(listed.get(letter, unlisted) - best, _MIN_LOG_PROBABILITY) for letter in letters}


def read_reason(reply: Reply) -> str:
    """Return the VLM's reason as one printable line."""
    if reason := printable_line(without_reasoning(reply.text)):
        return reason
    raise UnusableReplyError("The VLM's reply was empty.")


@dataclass(frozen=True)
class Vote:
    """Holds the VLM's vote and geometry's probabilities, for each shortlisted object and then "none of these"."""

    ids: tuple[int, ...]  # best first by geometry; there is no entry for "none of these"
    letters: str
    priors: tuple[float, ...]  # geometry's probabilities
    votes: tuple[float, ...]  # the VLM's log-probabilities, less that of its choice

    def unbiased(self, bias: Mapping[str, float]) -> Floats:
        """Return the votes less the VLM's bias towards each letter."""
        return np.array([vote - bias.get(letter, 0.0) for letter, vote in zip(self.letters, self.votes, strict=True)])

    def posterior(self, weight: float, bias: Mapping[str, float]) -> Floats:
        """Return the probabilities after the vote, which counts `weight` times."""
        votes = self.unbiased(bias)
        probabilities = (np.array(self.priors) + 1e-12) * np.exp(weight * (votes - votes.max()))
        return np.asarray(probabilities / probabilities.sum())


def _by_letter(first_token: Mapping[str, float], letters: Sequence[str]) -> dict[str, float]:
    """Return each letter's log-probability, summed over its tokens: "A" and " A" are one answer."""
    probabilities = dict.fromkeys(letters, 0.0)
    for token, log_probability in first_token.items():
        if (letter := _as_letter(token)) in probabilities:
            probabilities[letter] += exp(log_probability)
    return {letter: log(probability) for letter, probability in probabilities.items() if probability > 0}


def _as_letter(token: str) -> str:
    return NONE_LETTER if token.strip() == "None" else token.strip()
