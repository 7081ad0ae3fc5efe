import random

import pytest

from ground3d.language.parser import parse
from ground3d.language.tokenizer import Vocabulary

ROOM = Vocabulary(["chair", "desk", "door", "lamp", "table"])


def only_clause(text):
    (clause,) = (each for each in parse(text, ROOM).target.clauses if each.measure)
    return clause


@pytest.mark.parametrize(
    ("text", "quantity", "comparison", "metres"),
    [
        ("the lamp that is about 1.5 m tall", "height", "about", 1.5),
        ("the lamp with a height of 1,5 metres", "height", "about", 1.5),
        ("the lamp taller than 50cm", "height", "more", 0.5),
        ("the lamp under six feet high", "height", "less", 1.8288),
        ("the 2 m long table", "length", "about", 2),
        ("the table two and a half meters long", "length", "about", 2.5),
        ("the table a metre and a half wide", "width", "about", 1.5),
        ("the desk seventy five centimetres high", "height", "about", 0.75),
        ("the door that is 6' 6\" tall", "height", "about", 1.9812),
        ("the table that covers roughly 2 square metres", "area", "about", 2),
        ("the table of at least 10 sq ft", "area", "more", 0.92903),
        ("the lamp 0.8 m above the floor", "elevation", "about", 0.8),
        ("the chair less than half a meter from the desk", "distance", "less", 0.5),
        ("the chair within a yard of the door", "distance", "less", 0.9144),
        ("the chair that stands 3 metres away from the door", "distance", "about", 3),
        ("the chair one metre in front of the desk", "distance", "about", 1),
    ],
)
def test_a_measure_is_read_in_metres(text, quantity, comparison, metres):
    clause = only_clause(text)
    assert (clause.measure.quantity, clause.measure.comparison) == (quantity, comparison)
    assert clause.measure.high == pytest.approx(metres, rel=1e-4)
    assert bool(clause.anchors) == (quantity == "distance")


def test_a_range_has_two_ends():
    measure = only_clause("the table between 1 and 2 m long").measure
    assert (measure.low, measure.high) == (1, 2)


def test_a_distance_with_no_landmark_is_from_the_speaker():
    assert only_clause("the chair 2 m away").name == "your_distance"
    assert only_clause("standing at the door, the chair 2 m from me").anchors[0].noun == "door"


@pytest.mark.parametrize("text", ["the lamp at the foot of the desk", "the table with four feet", "the 2nd chair"])
def test_a_foot_need_not_be_a_unit(text):
    query = parse(text, ROOM)
    assert not any(clause.measure for clause in query.target.clauses)


@pytest.mark.parametrize(
    ("text", "object_id"),
    [("lamp 18", 18), ("lamp number 18", 18), ("the lamp with id 18", 18), ("the lamp 2 from the left", None)],
)
def test_an_id_is_read(text, object_id):
    assert parse(text, ROOM).target.object_id == object_id


def test_any_string_of_numbers_and_units_parses():
    rng = random.Random(0)
    words = [
        "1",
        "0",
        "2.5",
        ".",
        ",",
        "m",
        "feet",
        "square",
        "and",
        "a",
        "half",
        "to",
        "from",
        "the",
        "chair",
        "tall",
        "away",
        "than",
        "more",
        "between",
        "point",
        ",",
        "'",
        '"',
        "of",
    ]
    for _ in range(2000):
        text = " ".join(rng.choices(words, k=rng.randint(1, 9)))
        assert str(parse(text, ROOM)), text
