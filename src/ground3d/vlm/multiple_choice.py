"""The words of `hybrid`'s questions."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import exp, log

import numpy as np

from ground3d.errors import UnusableReplyError, one_line
from ground3d.geometry.arrays import Floats, Image
from ground3d.geometry.objects import SceneObject
from ground3d.vlm.chat import Prompt, Reply, as_text
from ground3d.vlm.id_choice import printable_line, without_reasoning

_SYSTEM = "You find the object that a description means in a scanned room."
_MAX_LABEL_LENGTH = 60


def choice_prompt(
    command: str,
    candidates: Mapping[str, SceneObject],
    landmarks: Mapping[str, SceneObject],
    pictures: Sequence[tuple[Image, str]],
    depth_text: str,
    *,
    described: bool,
) -> Prompt:
    """Each picture comes with what it shows. Geometry's favourite is not given away, so the two judge apart."""
    letters = sorted(candidates)
    parts = [
        "\n".join(f"Picture {number} {shows}." for number, (_, shows) in enumerate(pictures, start=1)),
        "Red letters mark the candidates, and blue digits mark landmarks." * bool(pictures),
        "\n".join(f"{letter}: {_label(candidates[letter])}, {_size(candidates[letter])}" for letter in letters)
        * described,
        "\n".join(f"Landmark {digit}: {_label(item)}" for digit, item in landmarks.items()),
        depth_text and f"Measured in the room:\n{depth_text}",
        f"Description: {as_text(command)}",
        f"Which is meant? Reply with one letter: {', '.join(letters)}, or {NONE} for none of these.",
    ]
    images = tuple(image for image, _ in pictures)
    return Prompt(_SYSTEM, "\n\n".join(filter(None, parts)), images, letters=(*letters, NONE))


def reason_prompt(question: Prompt, letter: str) -> Prompt:
    """It starts as the first did, so a server has most of it in its cache."""
    answer = "none of these" if letter == NONE else letter
    text = f"{question.text.rpartition('Which is meant?')[0]}The answer is {answer}. Say why, in one sentence."
    return replace(question, text=text, letters=())


def _label(item: SceneObject) -> str:
    return as_text(item.label[:_MAX_LABEL_LENGTH])


def _size(item: SceneObject) -> str:
    return f"{max(item.size[:2]):.1f} by {min(item.size[:2]):.1f} m, {item.size[2]:.1f} m tall"


LETTERS = "ABCDEF"
NONE = "N"  # none of these

_LEAST = -10.0  # a model that is surer than this is not right more often
_UNCHOSEN = -6.0  # the log-probability of each other letter, where a server gives none
# A capital that stands alone, and is not the article in "A chair".
_LETTER = re.compile(r"(?<![\w'])(?!A (?!is\b|or\b|and\b)[a-z])([A-Z])(?![\w'])|\b[Nn]one\b")


def read_vote(reply: Reply, letters: Sequence[str]) -> dict[str, float]:
    """Each letter's log-probability, less that of the likeliest."""
    text = without_reasoning(reply.text).strip()
    named = {found[1] or NONE for found in _LETTER.finditer(text.upper() if len(text) == 1 else text)} & {*letters}
    listed = _by_letter(reply.first_token, letters)
    # The first token's odds are about the answer only if the reply is that token, or opens with the letter it names.
    if listed and (reply.reply_tokens == 1 or len(text) <= 1 or named == {text[0]}):
        unlisted = min(*reply.first_token.values(), log(max(1 - sum(map(exp, reply.first_token.values())), 1e-9)))
        best = max(listed.values())
        return {letter: max(listed.get(letter, unlisted) - best, _LEAST) for letter in letters}
    if len(named) != 1:
        raise UnusableReplyError(f"The VLM's reply is not one of {', '.join(letters)}: {one_line(text, 80)!r}.")
    return {letter: 0.0 if letter in named else _UNCHOSEN for letter in letters}


def read_reason(reply: Reply) -> str:
    """Return the VLM's reason as one printable line."""
    if words := printable_line(without_reasoning(reply.text)):
        return words
    raise UnusableReplyError("The VLM's reply was empty.")


@dataclass(frozen=True)
class Vote:
    """The VLM's vote beside geometry's probabilities, for each shortlisted object and, last, for "none of these"."""

    ids: tuple[int, ...]  # best first by geometry; there is no entry for "none of these"
    letters: str
    priors: tuple[float, ...]  # geometry's probabilities
    votes: tuple[float, ...]  # the VLM's log-probabilities, less that of its choice

    def unbiased(self, bias: Mapping[str, float]) -> Floats:
        """Return the votes without the VLM's liking for some letters."""
        return np.array([vote - bias.get(letter, 0.0) for letter, vote in zip(self.letters, self.votes, strict=True)])

    def posterior(self, weight: float, bias: Mapping[str, float]) -> Floats:
        """Return the probabilities after the vote, which counts `weight` times."""
        votes = self.unbiased(bias)
        probabilities = (np.array(self.priors) + 1e-12) * np.exp(weight * (votes - votes.max()))
        return np.asarray(probabilities / probabilities.sum())


def _by_letter(first_token: Mapping[str, float], letters: Sequence[str]) -> dict[str, float]:
    """ "A" and " A" are two tokens for one answer."""
    chances = dict.fromkeys(letters, 0.0)
    for token, log_chance in first_token.items():
        if (letter := NONE if token.strip() == "None" else token.strip()) in chances:
            chances[letter] += exp(log_chance)
    return {letter: log(chance) for letter, chance in chances.items() if chance > 0}
