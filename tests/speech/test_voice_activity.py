import numpy as np
import pytest

from ground3d.speech.audio import SAMPLE_RATE
from ground3d.speech.voice_activity import FRAME_SIZE, Segmenter

FRAME_SECONDS = FRAME_SIZE / SAMPLE_RATE
MARKS = {".": 0, "~": 0.9, "#": 1}


def segment(pattern, max_frames=100, on_too_long=pytest.fail):
    """Return the utterances, where `#` is a frame of speech, `~` only sounds like one, and five `.` are a pause."""
    segmenter = Segmenter(lambda frame: frame[0], 5 * FRAME_SECONDS, max_frames * FRAME_SECONDS, on_too_long)
    ended = [each for mark in pattern for each in segmenter.feed(np.full(FRAME_SIZE, MARKS[mark], np.float32))]
    return ended + segmenter.finish()


@pytest.mark.parametrize(
    ("pattern", "spans"),
    [
        ("", []),
        ("........", []),
        ("..###.......", []),
        ("..~~~~~~......~~#~~", [(14, 19)]),
        ("..####....##......", [(2, 12)]),
        ("####.....####", [(0, 4), (9, 13)]),
    ],
)
def test_pauses_part_utterances_and_clicks_are_none(pattern, spans):
    assert [(round(each.start / FRAME_SECONDS), round(each.end / FRAME_SECONDS)) for each in segment(pattern)] == spans


def test_an_utterance_keeps_its_soft_start_and_end():
    (utterance,) = segment("...####.........")
    assert utterance.samples[::FRAME_SIZE].tolist() == [0] * 3 + [1] * 4 + [0] * 5


def test_no_part_of_endless_speech_is_passed_on():
    dropped = []
    (short,) = segment("#" * 30 + "......####", 10, lambda: dropped.append(True))
    assert (dropped, short.samples.sum()) == ([True], 4 * FRAME_SIZE)
