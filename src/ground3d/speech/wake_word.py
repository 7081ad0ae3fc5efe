"""Detects the wake word, which tells a command from other talk in the room."""

import re
from dataclasses import dataclass
from math import inf

from rapidfuzz.distance.Levenshtein import normalized_similarity

from ground3d.language.intent import intent_of

_MIN_SIMILARITY = 0.8  # one letter in five may be wrong, since Whisper spells a name in many ways
_GREETINGS = {"hey", "hi", "hello", "ok", "okay"}
_AWAKE_SECONDS = 5.0
_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)?")


@dataclass
class WakeWordGate:
    """Passes only speech that follows the wake word, or all of it if none is set. "Stop" never needs one."""

    wake_word: str
    _awake_until: float = -inf

    def command_in(self, text: str, start: float, end: float) -> str:
        """Return the command in `text`, or "". The wake word alone admits the next utterance. Times are in seconds."""
        rest = _strip_wake_word(self.wake_word, text) if self.wake_word else text
        awake = start <= self._awake_until
        self._awake_until = end + _AWAKE_SECONDS if rest == "" else -inf
        if rest is not None:
            return rest
        return text if awake or intent_of(text) == "stop" else ""


def _strip_wake_word(wake_word: str, text: str) -> str | None:
    """Return what follows the wake word, or None if `text` doesn't open with it. "Robo-bot" counts as "robobot"."""
    wanted, found = "".join(_WORD.findall(wake_word.lower())), list(_WORD.finditer(text))
    heard = [word[0].lower() for word in found]
    starts = (0, 1) if heard and heard[0] in _GREETINGS else (0,)
    spans = [(start, end) for start in starts for end in range(start + 1, min(len(heard), len(wanted)) + 1)]
    similarity, end = max(((normalized_similarity(wanted, "".join(heard[a:b])), b) for a, b in spans), default=(0, 0))
    if similarity < _MIN_SIMILARITY:
        return None
    return text[found[end].start() :] if end < len(found) else ""
