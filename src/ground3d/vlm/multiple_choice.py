"""Writes `hybrid`'s multiple-choice prompt, and reads the VLM's reply as a vote over the candidates' letters."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import exp, log

import numpy as np

from ground3d.errors import UnusableReplyError, one_line
from ground3d.geometry.arrays import Floats, Image
from ground3d.geometry.objects import SceneObject
from ground3d.vlm.chat import Prompt, Reply, escape_text, printable_line, without_reasoning

LETTERS = "ABCDEF"
NONE_LETTER = "N"  # none of these

_SYSTEM = "You find the object that a description means in a scanned room."
_MAX_LABEL_LENGTH = 60
_MIN_LOG_PROBABILITY = -10.0  # a model that is more confident than this is not right more often
_UNCHOSEN_LOG_PROBABILITY = -6.0  # of each other letter, where a server gives none
# A capital that stands alone, and is not the article in "A chair".
_LETTER = re.compile(r"(?<![\w'])(?!A (?!is\b|or\b|and\b)[a-z])([A-Z])(?![\w'])|\b[Nn]one\b")


def choice_prompt(
    command: str,
    candidates: Mapping[str, SceneObject],
    landmarks: Mapping[str, SceneObject],
    pictures: Sequence[tuple[Image, str]],
    depth_text: str,
    *,
    described: bool,
) -> Prompt:
    """Return the prompt, given each picture with its caption. It hides geometry's ranking, lest that sway the VLM."""
    letters = sorted(candidates)
    parts = [
        "\n".join(f"Picture {number} {caption}." for number, (_, caption) in enumerate(pictures, start=1)),
        "Red letters mark the candidates, and blue digits mark landmarks." * bool(pictures),
        "\n".join(f"{letter}: {_label(candidates[letter])}, {_size(candidates[letter])}" for letter in letters)
        * described,
        "\n".join(f"Landmark {digit}: {_label(item)}" for digit, item in landmarks.items()),
        depth_text and f"Measured in the room:\n{depth_text}",
        f"Description: {escape_text(command)}",
        f"Which is meant? Reply with one letter: {', '.join(letters)}, or {NONE_LETTER} for none of these.",
    ]
    images = tuple(image for image, _ in pictures)
    return Prompt(_SYSTEM, "\n\n".join(filter(None, parts)), images, letters=(*letters, NONE_LETTER))


def reason_prompt(prompt: Prompt, letter: str) -> Prompt:
    """Return a prompt that asks why `letter` is right. It shares the first one's prefix, which a server has cached."""
    answer = "none of these" if letter == NONE_LETTER else letter
    text = f"{prompt.text.rpartition('Which is meant?')[0]}The answer is {answer}. Say why, in one sentence."
    return replace(prompt, text=text, letters=())


def _label(item: SceneObject) -> str:
    return escape_text(item.label[:_MAX_LABEL_LENGTH])


def _size(item: SceneObject) -> str:
    return f"{max(item.size[:2]):.1f} by {min(item.size[:2]):.1f} m, {item.size[2]:.1f} m tall"


def read_vote(reply: Reply, letters: Sequence[str]) -> dict[str, float]:
    """Return each letter's log-probability, less that of the likeliest."""
    text = without_reasoning(reply.text).strip()
    named = {found[1] or NONE_LETTER for found in _LETTER.finditer(text.upper() if len(text) == 1 else text)} & {
        *letters
    }
    listed = _by_letter(reply.first_token, letters)
    # The first token is the answer only if it is the whole reply, or the one letter that the reply names.
    if listed and (reply.reply_tokens == 1 or len(text) <= 1 or named == {text[0]}):
        unlisted = min(*reply.first_token.values(), log(max(1 - sum(map(exp, reply.first_token.values())), 1e-9)))
        best = max(listed.values())
        return {letter: max(listed.get(letter, unlisted) - best, _MIN_LOG_PROBABILITY) for letter in letters}
    if len(named) != 1:
        raise UnusableReplyError(f"The VLM's reply is not one of {', '.join(letters)}: {one_line(text, 80)!r}.")
    return {letter: 0.0 if letter in named else _UNCHOSEN_LOG_PROBABILITY for letter in letters}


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
        if (letter := NONE_LETTER if token.strip() == "None" else token.strip()) in probabilities:
            probabilities[letter] += exp(log_probability)
    return {letter: log(probability) for letter, probability in probabilities.items() if probability > 0}
