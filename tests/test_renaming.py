"""Tests commands that give an object a label."""

import pytest

from ground3d import Grounder
from ground3d.demo.room import load_room
from ground3d.dialogue.replies import reads_as_reply

ROOM, GROUNDER = load_room(), Grounder()
RED = GROUNDER.ground(ROOM, "go to the red chair")


def outcome(text, earlier=RED):
    answer = GROUNDER.ground(ROOM, text, reply_to=earlier if earlier and reads_as_reply(ROOM, text, earlier) else None)
    is_renaming = answer.status == "found" and answer.new_label
    assert not (is_renaming and (answer.intent == "go" or answer.approach))
    return (answer.candidates[0].id, answer.new_label) if is_renaming else None


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("Call the red chair Bertha", "Bertha"),
        ("call the red chair bertha", "Bertha"),
        ("Please call the red chair Big Bertha from now on.", "Big Bertha"),
        (
            "Could you name the red chair Zo\N{LATIN SMALL LETTER E WITH DIAERESIS}?",
            "Zo\N{LATIN SMALL LETTER E WITH DIAERESIS}",
        ),
        ('name the red chair "reading chair"', "Reading chair"),
        ("call the red chair my chair", "my chair"),
        ("call the red chair Anna's chair", "Anna's chair"),
        ("rename the red chair to Bertha", "Bertha"),
        ("label the red chair as a stool", "stool"),
        (f"call chair {RED.candidates[0].id} Bertha", "Bertha"),
        ("the red chair is called Bertha", "Bertha"),
        ("let's call it Bertha", "Bertha"),
        ("call that one Bertha", "Bertha"),
        ("call it a theremin", "theremin"),
        ("that is a trash can", "trash can"),
        ("No, that's a trash can.", "trash can"),
        ("that's not a chair, it's a stool", "stool"),
        ("this is my chair", "my chair"),
    ],
)
def test_a_renaming_finds_its_object_and_its_label(text, label):
    assert outcome(text) == (RED.candidates[0].id, label)


@pytest.mark.parametrize(
    "text",
    [
        *("call it a day", "call me Bob", "call me a taxi", "call the police", "call the red chair", "call it off"),
        *("don't call the red chair Bertha", "call the purple chair Bertha", "call the sofa upstairs Bertha"),
        *("call the red chair Bertha tomorrow", "call the red chair Bertha and go there", "call the red chair Stop"),
        *("call all the chairs Bertha", "is the red chair called Bertha?", "the red chair is called Bertha?"),
        *("that is a mistake", "that's a nice chair", "that is the sofa", "that's a door!", "is that a trash can?"),
        *("this is a chair. it is left of the desk.", "name the things on the desk", "go to the chair called Bertha"),
    ],
)
def test_nothing_is_renamed_on_a_misunderstanding(text):
    assert outcome(text) is None


@pytest.mark.parametrize("text", ["that is a trash can", "call it Bertha"])
def test_that_means_nothing_without_a_found_object(text):
    assert outcome(text, None) is outcome(text, GROUNDER.ground(ROOM, "the chair")) is None


def test_a_reply_settles_a_renaming_and_an_order_drops_it():
    question = GROUNDER.ground(ROOM, "call the chair Bertha")
    assert question.status == "ambiguous"
    assert outcome("the red one", question) == outcome("the red chair", question) == (RED.candidates[0].id, "Bertha")
    assert outcome("go to the red one", question) is outcome("the red one is broken", question) is None
