"""Whisper is scripted here: an utterance's samples are its text."""

import pytest

from ground3d.settings import ListenerSettings
from ground3d.speech.listener import TranscriptionQueue
from ground3d.speech.voice_activity import Utterance

SOFA, DESK = "Go to the sofa.", "Go to the desk by the door."


def utterance(text, start):
    return Utterance(start, start + 0.4 * max(len(text.split()), 1), text)


def run(*calls, **settings):
    """Feed each (time, new utterances) to a queue, and return its commands, transcripts and warnings."""
    transcribed, warnings = [], []
    queue = TranscriptionQueue(
        ListenerSettings(**settings), lambda text: transcribed.append(text) or text, warnings.append
    )
    idle = [(calls[-1][0], [])] * 5
    return [command for now, new in (*calls, *idle) for command in queue.commands(new, now)], transcribed, warnings


def test_commands_leave_in_the_order_said():
    assert run((7, [utterance(DESK, 0), utterance(SOFA, 4)])) == ([DESK, SOFA], [SOFA, DESK], [])


def test_a_stop_is_read_first_and_only_what_follows_it_is_kept():
    assert run((9, [utterance(SOFA, 0), utterance("Stop.", 3), utterance(DESK, 5)])) == (
        ["Stop.", DESK],
        ["Stop.", DESK],
        [],
    )


@pytest.mark.parametrize("retraction", ["Stop!", "No, I don't want you to go there."])
def test_an_order_that_is_taken_back_while_whisper_reads_it_never_leaves(retraction):
    assert run((2.5, [utterance(SOFA, 0)]), (7, [utterance(retraction, 2.5)]))[0] == [retraction]


def test_late_speech_is_dropped_but_a_late_stop_is_not():
    commands, transcribed, warnings = run((30, [utterance("Hm.", 0), utterance("Please stop.", 2), utterance(SOFA, 4)]))
    assert (commands, transcribed) == (["Please stop."], ["Hm.", "Please stop."])
    assert ["'max_delay'" in warning for warning in warnings] == [True, True]


def test_the_time_that_whisper_takes_counts():
    assert run((2.5, [utterance(SOFA, 0)]), (13, []))[0] == []


def test_a_hesitation_does_not_part_an_order_from_its_negation():
    dont = (2, [utterance("Please don't.", 0)])
    assert run(dont, (5, [utterance(SOFA, 2)]))[0] == ["Please don't.", f"Please don't. {SOFA}"]
    assert run(dont, (9, [utterance(SOFA, 6)]))[0] == ["Please don't.", SOFA]


def test_a_stop_needs_no_wake_word_and_puts_the_robot_to_sleep():
    calls = (1, [utterance("Marvin.", 0)]), (1.1, []), (2, [utterance("Stop.", 1)]), (5, [utterance(SOFA, 2.5)])
    assert run(*calls, wake_word="marvin")[0] == ["Stop."]
    assert run(*calls[:2], calls[3], wake_word="marvin")[0] == [SOFA]


def test_speech_that_gives_no_words_is_reported():
    assert run((1, [utterance("", 0)])) == ([], [""], ["Speech was dropped, since Whisper could not make it out."])
