"""Tests that a command is read once, into words with spans, steps and references."""

import random

import pytest

from ground3d import Grounder
from ground3d.demo.room import load_room
from ground3d.language import command as command_module
from ground3d.language.command import Command, read_command
from ground3d.language.spelling import spell
from ground3d.language.word_sequence import lex


def spoken(text, words):
    return text[words.spans[0].start : words.spans[-1].end]


def test_each_word_knows_where_it_was_said():
    rng = random.Random(0)
    parts = ["go", "Cafe\u0301", "stooop", "1.5m", "don't", "the…", "停下", ",", "!", "  ", "-", "ＴＶ"]  # noqa: RUF001
    for _ in range(200):
        text = " ".join(rng.choices(parts, k=6))
        for word in lex(text).spans:
            assert lex(text[word.start : word.end]).texts == (word.text,), text


def test_both_readings_of_a_step_are_kept_as_spans_of_the_command():
    text = "Well… put the cup on the desk by the door"
    (step,) = read_command(text).steps
    assert [(spoken(text, split.object), spoken(text, split.destination)) for split in step.splits] == [
        ("the cup", "the desk by the door"),
        ("the cup on the desk", "the door"),
    ]


def test_a_step_without_a_verb_is_an_order_in_its_own_words():
    _, second = read_command("go to the desk, then the door").steps
    part = Command.of(second.words, second)
    assert (part.text, part.intent) == ("the door", "go")


@pytest.mark.parametrize(
    "text",
    [
        "put the cup on the desk by the door",
        "go to the lamp next to it, no, the sofa, then the door",
        "pick up the ball and the teddy bear and put them behind the armchair",
        "There is a chair by the door. Go to it.",
        "go to the lamp",
    ],
)
def test_a_command_is_split_into_words_once(text, monkeypatch):
    room, grounder, lexed = load_room(), Grounder(), []
    earlier = grounder.ground(room, "go to the desk")
    monkeypatch.setattr(command_module, "lex", lambda text: lexed.append(text) or lex(text))
    read_command.cache_clear()
    grounder.steps(room, text, reply_to=earlier)
    assert lexed == [text]


@pytest.mark.parametrize(
    ("text", "spelt"),
    [
        ("1.5m, or .5 m", "1.5 m , or .5 m"),
        ("1,5 m and 1,500", "1,5 m and 1 , 500"),
        ("6. 5 feet. 3 chairs", "6.5 feet . 3 chairs"),
        ("5' 6\" or 7in tall", "5 feet 6 inches or 7 inches tall"),
        ("2 in a row, 3m²", "2 in a row , 3 square m"),
        ("isn't to it's left", "isnt to its left"),
        ("the kitchen-based desk's lamp", "the based desk s lamp"),
    ],
)
def test_words_are_spelt_as_the_grammar_lists_them(text, spelt):
    words = lex(text)
    assert " ".join(spell(words, 0, len(words))) == spelt


@pytest.mark.parametrize(
    "text",
    [
        "go to the emergency light",
        "go to emergency light",
        "go to the red emergency light",
        "drive to the emergency shower",
        "go to the nearest warning sign",
        "go to the caution tape by the door",
        "go to the crash cart",
    ],
)
def test_a_word_of_stopping_in_a_name_is_no_stop(text):
    command = read_command(text)
    assert (command.intent, command.halts) == ("go", False)


@pytest.mark.parametrize(
    "text",
    [
        "wait outside the meeting room",
        "wait just outside of the kitchen",
        "wait for me outside the office",
        "wait beyond the desk",
    ],
)
def test_to_wait_at_a_place_is_an_order(text):
    assert read_command(text).intent == "go"


@pytest.mark.parametrize(
    "text",
    [
        "emergency",
        "emergency light",
        "go to the emergency! light",
        "go to the sofa emergency light",
        "go to the sofa it's an emergency people",
        "go to the emergency",
        "go to the red stop light off stop",
        "hit the emergency button",
        "wait outside",
        "Wait! Outside the door!",
        "wait by it",
    ],
)
def test_the_same_words_elsewhere_still_stop(text):
    assert read_command(text).intent == "stop"
