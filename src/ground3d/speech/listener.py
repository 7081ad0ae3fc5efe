"""Turns a recording or a live stream into commands, through voice detection, Whisper and the wake word."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from ground3d.settings import ListenerSettings, SpeechSettings
from ground3d.speech.audio import Samples
from ground3d.speech.transcription_queue import TranscriptionQueue
from ground3d.speech.voice_activity import Segmenter, VoiceDetector
from ground3d.speech.wake_word import WakeWordGate
from ground3d.speech.whisper import Whisper

_RECORDED_PAUSE = 1.0  # seconds; longer ones are cut out of a recording


class Listener:
    """Transcribes commands. `hints` are words to expect, such as the scene's labels; any thread may replace them."""

    def __init__(self, settings: SpeechSettings, hints: Sequence[str] = ()) -> None:
        self.hints = hints
        self._detector, self._whisper = VoiceDetector(), Whisper(settings)

    def hear(self, recording: Samples, wake_word: str = "") -> str:
        """Return all that is said as one command, however long the pauses, or "" if there is none."""
        self._detector.reset()
        segmenter = Segmenter(self._detector, _RECORDED_PAUSE)
        parts = [each.samples for each in (*segmenter.feed(recording), *segmenter.finish())]
        text = self._transcribe(np.concatenate(parts), wake_word) if parts else ""
        return WakeWordGate(wake_word).command_in(text, 0, 0)

    def listen(
        self, sound: Iterable[Samples], settings: ListenerSettings, warn: Callable[[str], object]
    ) -> Iterator[str]:
        """Yield each command said to the robot. Each item of `sound` is all that was recorded since the last."""
        self._detector.reset()
        longest = settings.max_audio_seconds
        too_long = f"Speech was dropped, since it lasted over {longest:g} s ('max_audio_seconds')."
        segmenter = Segmenter(self._detector, settings.pause, longest, lambda: warn(too_long))
        queue = TranscriptionQueue(settings, lambda samples: self._transcribe(samples, settings.wake_word), warn)
        for samples in sound:
            yield from queue.commands(segmenter.feed(samples), segmenter.now)

    def warm_up(self) -> None:
        self._whisper.transcribe(np.zeros(1000, np.float32))

    def _transcribe(self, samples: Samples, wake_word: str) -> str:
        return self._whisper.transcribe(samples, [wake_word, *self.hints])
