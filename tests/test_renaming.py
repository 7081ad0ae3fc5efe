"""Tests commands that give an object a label."""

import pytest

from ground3d import Grounder
from ground3d.demo.room import load_room
from ground3d.grounding.dialogue.replies import reads_as_reply
from ground3d.language.command import read_command

ROOM, GROUNDER = load_room(), Grounder()
RED = GROUNDER.ground(ROOM, "go to the red chair")
SHOWN = GROUNDER.ground(ROOM, "where is the red chair?")


def outcome(text, earlier=RED):
    answer = GROUNDER.ground(ROOM, text, reply_to=earlier if earlier and reads_as_reply(ROOM, text, earlier) else None)
    is_renaming = answer.status == "found" and answer.new_label
    assert not (is_renaming and (answer.intent == "go" or answer.approach))
    return (answer.candidates[0].id, answer.new_label) if is_renaming else None


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("Call the red chair Bertha", "Bertha"),
        ("rename the red chair bertha", "Bertha"),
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
    ],
)
def test_a_renaming_finds_its_object_and_its_label(text, label):
    assert outcome(text) == (RED.candidates[0].id, label)


@pytest.mark.parametrize(
    "text",
    [
        *("call it a day", "call me Bob", "call me a taxi", "call the police", "call the red chair", "call it off"),
        *("Call it what you like.", "call it a coincidence", "let's call it a good start", "call it beginner's luck"),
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


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("that is a trash can", "trash can"),
        ("That's a trash can!", "trash can"),
        ("No, that's a trash can.", "trash can"),
        ("that's not a chair, it's a stool", "stool"),
        ("this is my chair", "my chair"),
        ("call the red chair bertha", "Bertha"),
        ("Call the red chair, Bertha.", "Bertha"),
        ("Call The Red Chair Upholsterer", "Upholsterer"),
        ("Call the red chair Owner.", "Owner"),
        ("call it a bad idea", "bad idea"),
        ("I call it lazy", "Lazy"),
    ],
)
def test_a_renaming_that_may_be_meant_otherwise_is_asked_back(text, label):
    asked = GROUNDER.ground(ROOM, text, reply_to=SHOWN)
    assert (asked.status, asked.question) == ("ambiguous", f"Shall I call the red chair '{label}'?")
    assert outcome("yes", asked) == (RED.candidates[0].id, label)
    assert outcome("no", asked) is None


@pytest.mark.parametrize(
    "text", ["Call the desk clerk.", "Call the TV repairman.", "call the door man", "call that guy"]
)
def test_an_errand_renames_nothing(text):
    assert outcome(text) is outcome(text, None) is None


def test_a_choice_among_objects_is_told_that_it_renames_one():
    assert GROUNDER.ground(ROOM, "call the chair maker").question.endswith("I will call it 'Maker'.")


@pytest.mark.parametrize(
    "text",
    [
        *("That's the wall.", "That's glass.", "There's a box in front of you."),
        *("That's a step.", "That's my dog.", "That's a person.", "That's a wall.", "that is a trash can"),
        *(
            "No, that's a glass door",
            "this is my bag",
            "Hey, that's Anna's laptop.",
            "It's a mirror",
            "those are stairs",
        ),
    ],
)
def test_while_the_robot_drives_that_is_a_warning(text):
    answer = GROUNDER.ground(ROOM, text, reply_to=RED)
    assert (answer.intent, answer.new_label, answer.question) == ("stop", None, None)
    assert read_command(text).halts  # the node halts on the words alone, however old the order is
