"""Tests the one function that says whether a clause holds, and that answers follow it."""

import pytest
from support.rooms import scene_of, thing, walls

from ground3d import Grounder
from ground3d.language.query import Clause, Mention, Query
from ground3d.scoring.clause_check import Truth, truth_of
from ground3d.scoring.scores import score

GROUNDER = Grounder(labels="exact")


def truth_of_first_chair(scene, clause):
    target = score(scene, Query(Mention("chair", (clause,))), GROUNDER.settings).target
    return truth_of(target.terms[0], [item.id for item in target.objects].index(0))


@pytest.mark.parametrize(
    ("gap", "truth", "as_description", "as_order"),
    [
        (0.3, Truth.TRUE, "found", "found"),
        (1.4, Truth.DOUBTFUL, "found", "ambiguous"),
        (1.9, Truth.UNLIKELY, "ambiguous", "ambiguous"),
        (4.0, Truth.FALSE, "not_found", "not_found"),
    ],
)
def test_the_status_follows_the_truth_of_a_clause(gap, truth, as_description, as_order):
    scene = scene_of(thing("chair", 0.95 + gap, 0), thing("desk", 0, 0))
    assert truth_of_first_chair(scene, Clause("near", (Mention("desk"),))) == truth
    assert GROUNDER.ground(scene, "the chair near the desk").status == as_description
    assert GROUNDER.ground(scene, "go to the chair near the desk").status == as_order


@pytest.mark.parametrize("negated", [False, True])
@pytest.mark.parametrize("word", ["red", "your_left"])
def test_what_cannot_be_checked_is_unconfirmed_and_so_is_its_negation(word, negated):
    scene = scene_of(thing("chair", 0, 0), thing("chair", 2, 0))
    assert truth_of_first_chair(scene, Clause(word, negated=negated)) == Truth.UNCONFIRMED


def test_a_lone_table_in_the_middle_of_the_room_is_the_table_in_the_middle():
    scene = scene_of(thing("table", 0, 0), *walls())
    assert GROUNDER.ground(scene, "go to the table in the middle").status == "found"


def test_neither_of_two_chairs_at_a_wall_is_in_the_middle():
    scene = scene_of(thing("chair", 2.6, 0.5), thing("chair", 2.6, 2.6), *walls())
    assert truth_of_first_chair(scene, Clause("middle")) == Truth.FALSE


def test_an_order_rules_out_the_objects_of_which_its_words_do_not_hold():
    scene = scene_of(thing("chair", 2.15, 0), thing("chair", -2.3, 0), thing("desk", 0, 0))
    trusting, doubting = (Grounder(labels=labels, threshold=0.85) for labels in ("exact", "noisy"))
    ordered = trusting.ground(scene, "go to the chair near the desk")
    earlier = trusting.ground(scene, "go to the desk")
    corrected = trusting.ground(scene, "no, I meant the chair near the desk", reply_to=earlier)

    for answer in (ordered, corrected):
        assert (answer.intent, answer.status, answer.candidates[0].id) == ("go", "found", 0)
        assert answer.candidates[1].probability == 0
    assert trusting.ground(scene, "the chair near the desk").status == "ambiguous"
    assert doubting.ground(scene, "go to the chair near the desk").status == "ambiguous"
