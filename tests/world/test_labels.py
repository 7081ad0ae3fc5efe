"""Tests how a label that a person gave affects a command."""

import pytest

from ground3d import Grounder, Scene
from ground3d.io.rows import object_from_row
from ground3d.world.objects import ObjectTable

DETECTED = (("chair", 0.99),)


def ask(command, label, scores=DETECTED):
    """Ground a command among six chairs in a row, of which number 4 has the label."""
    chairs = [
        object_from_row(
            id=n, label=label if n == 4 else "chair", center=(n, 0, 0.45), size=(0.5, 0.5, 0.9), scores=scores
        )
        for n in range(6)
    ]
    return Grounder().ground(Scene(objects=ObjectTable(chairs)), command)


@pytest.mark.parametrize(
    ("name", "scores"),
    [
        *((name, scores) for name in ("my chair", "Anna's chair", "Bertha") for scores in (DETECTED, ())),
        ("thinking chair", DETECTED),
    ],
)
def test_a_name_picks_one_of_its_kind(name, scores):
    answer = ask(f"go to {name}", name, scores)

    assert (answer.status, answer.candidates[0].id) == ("found", 4)


@pytest.mark.parametrize(("label", "is_a_chair"), [("my chair", True), ("Bertha", True), ("trash can", False)])
def test_a_name_leaves_the_class_and_a_correction_ends_it(label, is_a_chair):
    probabilities = {item.id: item.probability for item in ask("the chair", label).candidates}

    assert (probabilities.get(4, 0) > 0.2 * max(probabilities.values())) == is_a_chair
