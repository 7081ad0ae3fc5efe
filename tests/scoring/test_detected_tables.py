"""Tests what is found, and what is said, in a table whose labels come with a detector's scores."""

import random
import re
from dataclasses import replace

import pytest
from support.rooms import SIZES, scattered, scene_of, thing

from ground3d import Grounder
from ground3d.grounding.dialogue.replies import reads_as_reply
from ground3d.world.objects import ObjectTable

ground = Grounder().ground


def seen(x, y, size, **scores):
    return thing(next(iter(scores)), x, y, size=size, scores=tuple(scores.items()))


CLUTTER = [seen(n % 8 - 4, 3 + n // 8, (0.3 + n / 60, 0.4, 0.5), object=0.7, box=0.2, couch=0.03) for n in range(40)]
COUCH = seen(0, 0, SIZES["couch"], couch=0.85, bed=0.1)
ARMCHAIR = seen(2.5, 0, (1.0, 0.9, 0.8), armchair=0.7, couch=0.2)
ROOM = scene_of(COUCH, ARMCHAIR, *CLUTTER)


def outcome(scene, text):
    answer = ground(scene, text)
    return answer.status, answer.candidates[0].id


def test_a_well_seen_couch_is_found_though_others_have_a_small_score_for_it():
    assert outcome(ROOM, "go to the couch") == ("found", 0)
    assert ground(ROOM, "go to the couch").explanation == "The couch fits the name best."


def test_a_nearly_certain_desk_is_found_beside_a_doubtful_one():
    sure, doubtful = seen(0, 0, SIZES["desk"], desk=0.94), seen(0, -3, SIZES["desk"], table=0.45, desk=0.4)
    assert outcome(scene_of(sure, doubtful, *CLUTTER), "go to the desk") == ("found", 0)


def test_a_second_likely_couch_is_asked_about():
    second = seen(0, -2, SIZES["couch"], couch=0.5, bed=0.3)
    assert Grounder(threshold=0).ground(scene_of(COUCH, second, *CLUTTER), "go to the couch").status == "ambiguous"


def test_a_small_score_is_no_reason_to_go():
    assert outcome(ROOM, "go to the bed")[0] != "found"


def test_what_is_labelled_as_asked_is_worth_a_question_however_low_its_score():
    assert outcome(scene_of(seen(0, 0, (0.3, 0.3, 0.1), piano=0.03), *CLUTTER), "go to the piano")[0] == "ambiguous"


@pytest.mark.parametrize("weights", ["fitted", "judged"])
@pytest.mark.parametrize("scores", [(), (("table", 0.4), ("bench", 0.3))], ids=["added", "corrected"])
@pytest.mark.parametrize("label", ["desk", "bed", "guitar case", "theremin", "my desk"])
def test_a_persons_label_is_found_whatever_the_size_and_the_runners_up(label, scores, weights):
    doubtful = seen(0, -4, SIZES["desk"], table=0.55, desk=0.4)
    scene = scene_of(thing(label, 0, -2, size=(0.6, 0.3, 0.4), scores=scores), doubtful, COUCH, *CLUTTER)
    answer = Grounder(weights=weights).ground(scene, f"go to the {label}")
    assert (answer.status, answer.candidates[0].id) == ("found", 0)


@pytest.mark.parametrize(("label", "taken_for"), [("table", "desk"), ("bench", "couch")])
def test_a_corrected_object_is_not_offered_as_what_the_detector_took_it_for(label, taken_for):
    corrected = thing(label, 0, 0, size=SIZES[taken_for], scores=((taken_for, 0.95),))
    answer = ground(scene_of(corrected, seen(3, 0, SIZES["door"], door=0.9)), f"go to the {taken_for}")
    assert answer.status == "not_found"
    assert all(item.probability < 0.1 for item in answer.candidates if item.id == 0)


def test_a_persons_label_does_not_outweigh_where_the_command_says_it_is():
    detected = seen(3, 0, SIZES["chair"], chair=0.95)
    scene = scene_of(thing("chair", -3, 0), detected, seen(3, 0.5, SIZES["door"], door=0.9))
    assert outcome(scene, "the chair by the door") == ("found", 1)
    assert outcome(scene, "the chair")[0] == "ambiguous"


UNSEEN = "I have seen no piano, but I may not have looked everywhere."
UNKNOWN = "I can't recognise any kind of piano, so I can't tell whether there is one."
SCORED = [seen(x, 0, SIZES["chair"], chair=0.9) for x in (0, 2)]


@pytest.mark.parametrize(
    ("scene", "sentence"),
    [
        (scene_of(thing("chair", 0, 0), thing("chair", 2, 0)), "There is no piano in the room."),
        (scene_of(*SCORED), UNSEEN),
        (replace(scene_of(*SCORED), known_labels=frozenset({"chair", "piano"})), UNSEEN),
        (replace(scene_of(*SCORED), known_labels=frozenset({"chair"})), UNKNOWN),
    ],
)
@pytest.mark.parametrize("labels", ["auto", "exact"])
def test_only_a_complete_table_says_that_there_is_none(scene, sentence, labels):
    grounder = Grounder(labels=labels)
    assert grounder.ground(scene, "go to the piano").explanation == sentence
    assert grounder.ground(scene, "the chair by the piano").explanation.startswith(sentence)
    asked = grounder.ground(scene, "the chair")
    assert grounder.ground(scene, "the one by the piano", reply_to=asked).explanation == sentence


def test_unnamed_objects_are_asked_about_by_the_noun_and_a_reply_may_use_it():
    unnamed = [seen(x, 0, SIZES["desk"], object=0.55, desk=0.45) for x in (0, 5)]
    scene = scene_of(*unnamed, seen(0, 0.6, SIZES["door"], door=0.9), seen(5, 1, SIZES["couch"], couch=0.9))
    asked = ground(scene, "go to the desk")
    assert re.fullmatch(r"Which desk do you mean: the one by the \w+, or the one by the \w+\?", asked.question)
    assert reads_as_reply(scene, "the desk near the couch", asked)
    answer = ground(scene, "the desk near the couch", reply_to=asked)
    assert (answer.status, answer.intent, answer.candidates[0].id) == ("found", "go", 1)


@pytest.mark.parametrize("seed", range(12))
def test_nothing_that_is_said_calls_an_object_by_a_placeholder(seed):
    rng, nouns = random.Random(seed), [*SIZES, "one", "object"]
    placeholder = rng.choice(["object", "object", "unknown", "56", ""])
    forbidden = re.compile(r"\b(object|unknown)\b(?! that fits)|\b(the|next|only|one|which) (56\b(?!%)|[ ,.?])", re.I)
    rows = []
    for item in scattered(rng.choice([1, 2, 3, 6, 25]), seed).objects:
        label = placeholder if rng.random() < 0.7 else item.label
        rows.append(
            replace(item, detected_label=label, scores=((label, 0.6), (rng.choice(list(SIZES)), 0.35)) * (seed % 3 > 0))
        )
    scene, grounder = replace(ROOM, objects=ObjectTable(rows)), Grounder(labels=rng.choice(["auto", "noisy"]))
    questions = 0
    for _ in range(15):
        clause = rng.choice(["", f" near the {rng.choice(nouns)}", f" on the {rng.choice(nouns)}", " on the left"])
        answer = grounder.ground(scene, f"go to the {rng.choice(['', 'big '])}{rng.choice(nouns)}{clause}")
        answers = [answer]
        if answer.question:
            questions += 1
            reply = rng.choice(["no", "the larger one", "by the door", "the first", "um"])
            answers.append(grounder.ground(scene, reply, reply_to=answer))
        for each in answers:
            said = f"{each.explanation.replace('names no object', '')} {each.question or ''}".strip()
            assert not forbidden.search(said), (each.command, said)
    assert questions or len(rows) < 3
