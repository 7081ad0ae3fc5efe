"""Tests what "it", "object 41" and "the one" mean, and that a question is read from its data."""

from dataclasses import replace

import pytest
from support.office import thing

from ground3d import Grounder, Scene
from ground3d.demo.room import load_room
from ground3d.grounding.dialogue.replies import reads_as_reply
from ground3d.language.parser import Parser
from ground3d.language.word_sequence import lex
from ground3d.scoring.scores import vocabulary_of
from ground3d.world.objects import ObjectTable

ROOM, GROUNDER = load_room(), Grounder()
SOFA, DESK, BLUE_CHAIR, BALL = 11, 30, 41, 44


def after(*said, scene=ROOM):
    answer = None
    for text in said:
        answer = GROUNDER.ground(scene, text, robot_pose=(0.9, 1.1, 0), reply_to=answer)
    return answer


def destination(answer):
    return answer.candidates[0].id if (answer.intent, answer.status) == ("go", "found") else None


@pytest.mark.parametrize(
    "text",
    [
        "how long would it take you to get to the sofa",
        "how long does it take to reach the sofa?",
        "how far is it to the sofa?",
        "is it safe to go to the sofa?",
        "would it be possible for you to go to the sofa",
        "is it ok if you go to the sofa",
        "can you make it to the sofa?",
        "I'd appreciate it if you could go to the sofa",
        "find the sofa and go to it",
    ],
)
def test_an_it_that_does_not_mean_the_last_object_is_not_taken_for_it(text):
    assert after("go to the ball", text).candidates[0].id == SOFA


@pytest.mark.parametrize(
    "text", ["is it round?", "is it next to the sofa?", "is it to the left of the tv?", "pick it up"]
)
def test_it_means_the_last_object(text):
    answer = after("go to the ball", text)
    assert (answer.command, answer.candidates[0].id) == (text, BALL)


def test_it_may_be_a_landmark_or_a_destination():
    assert destination(after("where is the desk?", "go to the lamp on it")) == 32
    assert after("where is the desk?", "stand in front of it").place.kind == "front"
    (step,) = GROUNDER.steps(ROOM, "put the ball on it", reply_to=after("where is the desk?"))
    assert (step.object.candidates[0].id, step.destination.candidates[0].id) == (BALL, DESK)


@pytest.mark.parametrize(
    "place",
    [
        "object 41",
        "object #41",
        "item 41",
        "the object with id 41",
        "object number 41",
        "id 41",
        "number 41",
        "object forty one",
    ],
)
def test_an_id_alone_names_an_object(place):
    assert destination(after(f"go to {place}")) == BLUE_CHAIR


def test_an_id_serves_as_a_landmark_and_in_a_step():
    assert destination(after("go to the lamp on object 30")) == 32
    (step,) = GROUNDER.steps(ROOM, "take object 44 to object 11")
    assert (step.object.candidates[0].id, step.destination.candidates[0].id) == (BALL, SOFA)


def test_an_id_names_an_object_that_has_no_label():
    scene = Scene(objects=ObjectTable([thing(1, "object", 0), thing(2, "object", 3), thing(3, "desk", 6)]))
    assert destination(after("go to object 2", scene=scene)) == 2


def test_a_number_in_a_name_is_no_id():
    scene = ROOM.rename(DESK, "Item 11").rename(BALL, "Ball 41")
    assert destination(after("go to item 11", scene=scene)) == DESK
    assert destination(after("go to object 11", scene=scene)) == SOFA
    assert destination(after("go to number 41", scene=scene)) is None


def test_an_id_that_no_object_has_is_reported():
    answer = after("go to object 99")
    assert (answer.status, answer.explanation) == ("not_found", "No object has the id 99.")


@pytest.mark.parametrize(
    "said",
    [
        ("go to the object 2 m from the door",),
        ("go to the object 2.5 m from the door",),
        ("go to the lamp", "go to number 2"),
    ],
)
def test_a_measure_or_the_place_of_an_option_is_no_id(said):
    assert after(*said).candidates[0].id != 2


def test_the_words_around_an_id_must_still_hold():
    assert destination(after("go to object 41 upstairs")) is None
    assert destination(after("go to object 41 on the desk")) is None


def kitchen():
    def at(object_id, label, x, z):
        return replace(thing(object_id, label), center=(x, 0, z), size=(0.8, 0.6, 0.8))

    counters = [at(1, "kitchen counter", 0, 0.4), at(2, "kitchen counter", 6, 0.4)]
    others = [at(3, "window", -0.3, 1.6), at(4, "window", 0.5, 1.6), at(5, "door", 7, 0.4)]
    return Scene(objects=ObjectTable(counters + others))


@pytest.mark.parametrize(
    "reply",
    ["the one under the windows", "under the windows", "the one by the windows", "go to the one under the windows"],
)
def test_a_plural_landmark_in_a_reply_is_not_its_subject(reply):
    scene = kitchen()
    question = after("go to the kitchen counter", scene=scene)
    assert reads_as_reply(scene, reply, question)
    assert destination(GROUNDER.ground(scene, reply, reply_to=question)) == 1


@pytest.mark.parametrize(
    "noun", ["lamp", "chair", "plant", "speaker", "pillow", "table", "window", "cup", "purple chair"]
)
def test_an_option_says_in_words_what_it_holds_as_data(noun):
    question = after(f"go to the {noun}")
    described = [option for option in question.open_question.options if option.description]
    assert described
    for option in described:
        assert Parser(vocabulary_of(ROOM)).reply(lex(option.phrase)) == option.description
        assert destination(GROUNDER.ground(ROOM, option.phrase, reply_to=question)) == option.object_id


def test_a_reply_is_read_without_the_wording_of_the_question():
    asked = after("go to the trash can")
    options = tuple(replace(option, phrase="?") for option in asked.open_question.options)
    wordless = replace(asked, open_question=replace(asked.open_question, text="?", options=options))
    assert reads_as_reply(ROOM, "the desk", wordless)
    assert destination(GROUNDER.ground(ROOM, "the desk", reply_to=wordless)) == 35


def test_a_correction_chooses_among_the_kind_of_an_object_that_has_a_name():
    answer = after("go to Bertha", "no, the blue one", scene=ROOM.rename(40, "Bertha"))
    assert (answer.intent, answer.status, answer.candidates[0].id) == ("go", "found", BLUE_CHAIR)
