"""Tests the trial in which a VLM earns its vote."""

from itertools import product
from threading import Event

import numpy as np
import pytest
from scipy.stats import binom
from support.office import office
from support.scripted_server import HANG, ScriptedServer, error, prompt_of, voting

from ground3d import Grounder
from ground3d.errors import ModelError
from ground3d.grounding.modes.hybrid.choice_prompt import ChoicePrompt
from ground3d.grounding.modes.hybrid.trial import PASS_MARK
from ground3d.grounding.modes.hybrid.trial_questions import ANSWERS, trial_question
from ground3d.settings import Settings
from ground3d.timing import Stopwatch

ROOM, LEATHER = office(), "the leather chair"
PASSING = ANSWERS[:PASS_MARK]


def grounder_for(server, **settings):
    return Grounder(vlm=server.url, **{"show_image": False} | settings)  # drawing would only slow the tests


def color_of(pixel):
    red, green, blue = pixel > 100
    return "yellow" if red and green else "green" if green else "blue" if blue else "black"


@pytest.mark.parametrize("number", range(len(ANSWERS)))
def test_what_the_model_is_shown_bears_out_the_known_answer(number):
    shortlist = trial_question(number, Settings(), Stopwatch())
    prompt = ChoicePrompt(shortlist, None)
    command, picture = shortlist.context.command, prompt.pictures[0]
    assert picture.marked[:4].all()
    if "desk" in command:
        (gaps,) = (line for line in prompt.with_pictures(1).depth_text.splitlines() if "gap to landmark" in line)
        by_gap = [word for word in gaps.split() if word in set("ABCD")]
        fitting = by_gap[:1] if "closest" in command else by_gap[3:]
    else:
        pixels = (picture.image[picture.rendered.owner == subject] for subject in range(4))
        colors = (color_of(np.median(each, axis=0)) for each in pixels)
        fitting = [letter for letter, color in zip(shortlist.candidates, colors, strict=True) if color in command]
    assert fitting == [ANSWERS[number]]


def test_neither_guessing_nor_a_habit_reaches_the_pass_mark():
    assert binom.sf(PASS_MARK - 1, len(ANSWERS), 1 / 4) < 0.005
    for cycle in product("ABCD", repeat=2):
        assert sum(letter == cycle[number % 2] for number, letter in enumerate(ANSWERS)) < PASS_MARK


def test_a_model_that_passes_is_tried_once_and_votes_with_the_usual_weight():
    with ScriptedServer(*PASSING, "B") as server:
        grounder = grounder_for(server)
        first, second = (grounder.ground(ROOM, LEATHER) for _ in range(2))
        assert [LEATHER in prompt_of(request) for request in server.requests] == [False] * PASS_MARK + [True] * 2
        weighed = grounder_for(server, vlm_weight=0.4).ground(ROOM, LEATHER)
        assert len(server.requests) == PASS_MARK + 3
    assert (first.decided_by, first.fallback) == ("vlm", None)
    assert first.candidates == second.candidates == weighed.candidates
    trial, real = server.requests[0], server.requests[-1]
    assert trial.keys() == real.keys()
    assert trial["messages"][0] == real["messages"][0]


def test_a_model_may_miss_three_questions():
    with ScriptedServer("N", "Hm", "N", *ANSWERS[3:]) as server:
        assert grounder_for(server).warm_up() is None


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ("A", "1 of 5 test questions right,"),
        (voting(A=0.25, B=0.25, C=0.25, D=0.25), "0 of 4 test questions right,"),
        (voting(Okay=0.99, C=0.001), "gave no letter for 4"),
    ],
)
def test_a_model_that_fails_gets_no_vote_and_no_more_calls(step, words, caplog):
    with ScriptedServer(step) as server:
        grounder = grounder_for(server)
        why = grounder.warm_up()
        calls = len(server.requests)
        answer = grounder.ground(ROOM, LEATHER)
        assert len(server.requests) == calls
        with pytest.raises(ModelError, match="gets no vote"):
            grounder_for(server, fallback=False).ground(ROOM, LEATHER)
    assert (answer.decided_by, answer.candidates) == ("geometry", Grounder().ground(ROOM, LEATHER).candidates)
    assert all(words in text for text in (why, answer.fallback, caplog.text))


@pytest.mark.parametrize("fault", [error(503, "Loading"), (200, b"<html>")])
def test_an_outage_does_not_count_against_the_model(fault):
    with ScriptedServer(*PASSING[:2], *[fault] * 5, *PASSING[2:], "B") as server:
        grounder = grounder_for(server)
        answers = [grounder.ground(ROOM, LEATHER) for _ in range(6)]
    assert [answer.decided_by for answer in answers] == ["geometry"] * 5 + ["vlm"]


def test_another_model_at_the_same_address_is_tried_anew():
    with ScriptedServer(*PASSING, error(503, "Restarting"), "A") as server:
        grounder = grounder_for(server)
        assert grounder.warm_up() is None
        server.model = "weaker"
        _, answer = (grounder.ground(ROOM, LEATHER) for _ in range(2))
    assert "'weaker' gets no vote" in answer.fallback


def test_a_command_does_not_wait_for_a_silent_trial_and_a_later_one_finishes_it():
    questions = (trial_question(number, Settings(show_image=False), Stopwatch()) for number in range(PASS_MARK))
    prompts = (ChoicePrompt(question, None).with_pictures(0).question.text for question in questions)
    is_awake, replies = Event(), dict(zip(prompts, PASSING, strict=True))
    with ScriptedServer(lambda request: replies.get(prompt_of(request), "B") if is_awake.is_set() else HANG) as server:
        grounder = grounder_for(server, vlm_timeout=3600)
        late = grounder.ground(ROOM, LEATHER, timeout=1)
        is_awake.set()
        answer = grounder.ground(ROOM, LEATHER)
    assert (late.decided_by, answer.decided_by) == ("geometry", "vlm")
    assert "timed out" in late.fallback


def test_a_server_that_takes_one_picture_is_tried_with_one():
    replies = iter(PASSING)

    def reply(request):
        has_one = len(request["messages"][1]["content"]) == 2
        return next(replies) if has_one else error(400, "At most 1 image(s) may be provided in one prompt.")

    with ScriptedServer(reply) as server:
        assert Grounder(vlm=server.url, fallback=False).warm_up() is None
