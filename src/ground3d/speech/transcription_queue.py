"""Queues utterances for Whisper, so that a stop is heard first and cancels what was said before it."""

from collections.abc import Callable, Iterable

from ground3d.language.intent import ends_in_negation, intent_of
from ground3d.settings import ListenerSettings
from ground3d.speech.audio import Samples
from ground3d.speech.voice_activity import Utterance
from ground3d.speech.wake_word import WakeWordGate

_MAX_STOP_SECONDS = 1.5  # speech that is no longer than this may be a stop
_STOP_GRACE_SECONDS = 60.0
_HESITATION_SECONDS = 3.0


class TranscriptionQueue:
    """Transcribes the shortest utterance first and releases commands in order. Times are seconds into the stream."""

    def __init__(
        self, settings: ListenerSettings, transcribe: Callable[[Samples], str], warn: Callable[[str], object]
    ) -> None:
        self._settings, self._transcribe, self._warn = settings, transcribe, warn
        self._gate = WakeWordGate(settings.wake_word)
        self._texts: dict[Utterance, str | None] = {}  # in the order said; None until Whisper has read it
        self._last_command, self._last_end = "", 0.0

    def commands(self, new: Iterable[Utterance], now: float) -> list[str]:
        """Queue `new` and return the commands that are ready. Whisper runs at most once, so that a stop can get in."""
        self._texts |= dict.fromkeys(new)
        pending = [each for each, text in self._texts.items() if text is None]
        urgent = self._transcribe_one(min(pending, key=lambda each: each.seconds)) if pending else []
        self._drop_late(now)
        if pending:  # any of them may take back the commands before it
            return urgent
        texts, self._texts = self._texts, {}
        return [command for each, text in texts.items() if text and (command := self._command(each, text))]

    def _transcribe_one(self, utterance: Utterance) -> list[str]:
        """Transcribe an utterance. If it is a stop or a negation, return it at once and drop all before it."""
        text = self._texts[utterance] = self._transcribe(utterance.samples)
        command = WakeWordGate(self._settings.wake_word).command_in(text, 0, 0)
        if not text:
            self._warn("Speech was dropped, since Whisper could not make it out.")
        if intent_of(command) not in ("stop", "negated"):
            return []
        self._texts = {each: text for each, text in self._texts.items() if each.start > utterance.start}
        return [self._command(utterance, text)]

    def _drop_late(self, now: float) -> None:
        limit = self._settings.max_delay
        for each, text in list(self._texts.items()):
            may_be_a_stop = text is None and each.seconds <= _MAX_STOP_SECONDS
            if now - each.end > limit + may_be_a_stop * _STOP_GRACE_SECONDS:
                del self._texts[each]
                self._warn(f"Speech was dropped, since Whisper is over {limit:g} s behind ('max_delay').")

    def _command(self, utterance: Utterance, text: str) -> str:
        command = self._gate.command_in(text, utterance.start, utterance.end)
        if command and ends_in_negation(self._last_command) and utterance.start < self._last_end + _HESITATION_SECONDS:
            command = f"{self._last_command} {command}"
        self._last_command, self._last_end = command, utterance.end
        return command
