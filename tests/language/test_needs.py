"""Tests commands that describe a thing by what it is or is for."""

import json
import random

import pytest

from ground3d.language import lexicon
from ground3d.language.parser import parse
from ground3d.language.things import entry_of
from ground3d.language.tokenizer import Vocabulary

ROOM = Vocabulary(
    ["chair", "couch", "desk", "radiator", "refrigerator", "microwave", "tissue box", "window", "plant", "sink", "lamp"]
)


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("a device for heating the room", "radiator"),
        ("the appliance that keeps food cold", "refrigerator"),
        ("something to heat up my leftovers", "microwave"),
        ("the Kleenex", "tissue box"),
        ("where can I wash my hands?", "sink"),
        ("it's too dark in here", "lamp"),
        ("the small thing next to the window that gives light", "lamp [small, beside(window)]"),
        ("something to unclog a drain", "plunger"),
    ],
)
def test_a_description_gives_a_label(text, query):
    assert str(parse(text, ROOM)) == query


def test_every_label_that_suits_is_a_candidate():
    assert {label for label, _ in parse("somewhere to sit", ROOM).target.fits} == {"chair", "couch"}


@pytest.mark.parametrize(
    ("text", "noun"),
    [
        ("water the plant", "plant"),
        ("the object used for sitting is a couch", "couch"),
        ("bring me my phone", "phone"),
        ("the piano with black keys", "piano"),
        ("the thing on the desk", None),
    ],
)
def test_a_name_is_not_read_as_a_description(text, noun):
    assert parse(text, ROOM).target.noun == noun


def test_every_label_of_the_training_rooms_has_an_entry(data):
    labels = {row["target"] for path in (data / "train/objects").iterdir() for row in json.loads(path.read_bytes())}
    assert len(labels) > 500
    assert [label for label in labels if not entry_of(label)] == []


def test_any_string_of_such_words_is_read():
    rng = random.Random(0)
    lists = ("stand-in", "frames a use", "verb of bringing", "back place", "between place", "correction", "sequence")
    words = sorted(" ".join(phrase) for name in lists for phrase in lexicon.word_list(name))
    common = ["sit", "cold", "the", "desk", "and", "between", "near", "on", "go to", ",", ".", "all", "it"]
    for _ in range(3000):
        text = " ".join(rng.choice(rng.choice([words, common, common])) for _ in range(rng.randint(1, 9)))
        assert str(parse(text, ROOM)), text
