"""Runs the commands of orders.txt in the demo room: which go, stay, halt, or find one object or several."""

import random
from pathlib import Path

import pytest

from ground3d import Grounder
from ground3d.demo.room import load_room
from ground3d.language.command import read_command

ROOM, GROUNDER = load_room(), Grounder()


def section(name):
    return Path(__file__).with_name("orders.txt").read_text().split(f"[{name}]\n")[1].split("\n\n")[0].splitlines()


def answer_to(dialogue):
    answer = None
    for command in dialogue.split(" > "):
        answer = GROUNDER.ground(ROOM, command, robot_pose=(0.9, 1.1, 0), reply_to=answer)
    return answer


def moves(answer):
    return (answer.intent, answer.status) == ("go", "found")


@pytest.mark.parametrize("line", section("goes"))
def test_a_plain_order_goes(line):
    dialogue, ids = line.split(" = ")
    answer = answer_to(dialogue)
    assert (moves(answer), answer.unused) == (True, ()), answer.explanation
    assert str(answer.candidates[0].id) in ids.split()


@pytest.mark.parametrize("dialogue", section("stays"))
def test_anything_less_stays(dialogue):
    assert not moves(answer_to(dialogue))


@pytest.mark.parametrize("command", section("halts"))
def test_a_stop_halts_and_asks_nothing(command):
    answer = answer_to(command)
    assert answer.intent in ("stop", "negated")
    assert read_command(command).halts
    assert answer.intent == "negated" or answer.question is None


@pytest.mark.parametrize("line", section("finds"))
def test_a_command_finds_its_object(line):
    dialogue, ids = line.split(" = ")
    answer = answer_to(dialogue)
    assert (answer.status != "not_found", str(answer.candidates[0].id) in ids.split()) == (True, True)


@pytest.mark.parametrize("line", section("all"))
def test_find_all_gives_just_those_that_fit(line):
    text, ids = line.split(" =")
    assert sorted(item.id for item in GROUNDER.find_all(ROOM, text)) == list(map(int, ids.split()))


def test_a_strange_word_anywhere_in_an_order_keeps_the_robot_still():
    rng = random.Random(0)
    plain = [
        line.split(" = ")[0] for line in section("goes") if not any(mark in line for mark in (">", " and ", "then"))
    ]
    for order in plain:
        words = order.split()
        words.insert(rng.randint(0, len(words)), "zorblax")
        is_in_later_step = " to pick up" in order
        assert is_in_later_step or not moves(answer_to(" ".join(words))), words


def test_a_stop_word_anywhere_halts():
    rng = random.Random(0)
    for line in section("goes") + section("stays"):
        words = line.split(" = ")[0].split(" > ")[-1].split()
        if not {"and", "then"} & set(words):  # "go there and stop" is an order
            words.insert(rng.randint(0, len(words)), rng.choice(["stop!", "whoa,", "abort!"]))
            assert read_command(" ".join(words)).halts, words
