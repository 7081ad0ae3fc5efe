import numpy as np
import pytest
from support.panels import CAMERA, cloud_of, panel

from ground3d.depth.relational_text import (
    depth_neighbours,
    describe_depth,
    has_spatial_word,
    mask_background,
    normalise,
    object_depths,
)
from ground3d.depth.sources import zbuffer
from ground3d.rendering.marks import Mark, place_marks
from ground3d.rendering.render import render
from ground3d.settings import Settings

INF = np.inf
# From 2 m to 7 m, so a metre is 20 units.
PANELS = {1: panel(1, -1.5, 2), 2: panel(2, -1, 3), 3: panel(3, 0, 4.5), 4: panel(4, 2, 7), 5: panel(5, 2, 3)}
UNSCANNED, BEHIND = panel(8, 0, 2, 1), panel(9, 0, -2)
ONLY_COMPARISONS = {"neighbour_sentences": False, "fallback_sentences": False}


def describe(targets, anchors, command, **settings):
    view = render(cloud_of(PANELS.values()), CAMERA, 2)
    objects = {**PANELS, 8: UNSCANNED, 9: BEHIND}
    targets, anchors = [objects[i] for i in targets], [objects[i] for i in anchors]
    marks = place_marks(CAMERA, targets + anchors)
    return describe_depth(zbuffer(view), view, marks, targets, anchors, command, Settings(**settings))


def sentences(*arguments, **settings):
    return [sentence.text for sentence in describe(*arguments, **settings).sentences]


def test_every_candidate_is_compared_with_every_anchor_and_truly():
    text = describe([1, 4], [2, 3], "the one behind the desk", **ONLY_COMPARISONS)
    assert [(sentence.text, sentence.object_ids) for sentence in text.sentences] == [
        ("Object 1 is closer to the camera than object 2 by 20.0 units.", (1, 2)),
        ("Object 1 is closer to the camera than object 3 by 50.0 units.", (1, 3)),
        ("Object 4 is farther from the camera than object 2 by 80.0 units.", (4, 2)),
        ("Object 4 is farther from the camera than object 3 by 50.0 units.", (4, 3)),
    ]
    assert text.relative[100, 100] == 50
    assert text.relative[0, 0] == float("inf")


def test_candidates_that_are_their_own_anchors_are_compared_once():
    assert sentences([2, 5], [2, 5], "the nearer one", **ONLY_COMPARISONS) == [
        "Object 2 is at the same depth as object 5."
    ]


def test_each_candidate_gets_its_neighbours():
    text = describe([1, 4], [2, 3], "the red one", neighbours=2, fallback_sentences=False)
    assert [(sentence.text, sentence.object_ids) for sentence in text.sentences] == [
        ("Object 1 is most alike in depth to object 2, then object 3.", (1, 2, 3)),
        ("Object 4 is most alike in depth to object 3, then object 2.", (4, 3, 2)),
    ]


@pytest.mark.parametrize(
    ("anchors", "command", "keywords"), [([3], "the red one", True), ([], "nearest", True), ([3], "nearest", False)]
)
def test_when_nothing_is_compared_the_extremes_are_named(anchors, command, keywords):
    assert sentences([4, 2, 1], anchors, command, neighbour_sentences=False, keyword_sentences=keywords) == [
        "Of the marked objects, object 1 is closest to the camera.",
        "Of the marked objects, object 4 is farthest from the camera.",
        "Object 2 is visible.",
    ]


def test_a_comparison_displaces_the_fallback():
    assert sentences([1], [2], "near it", neighbour_sentences=False) == [
        "Object 1 is closer to the camera than object 2 by 20.0 units."
    ]


def test_a_tie_or_a_lone_object_is_no_extreme():
    assert sentences([2, 5], [], "it", neighbour_sentences=False) == ["Object 2 is visible.", "Object 5 is visible."]
    assert sentences([1], [1], "the nearest") == ["Object 1 is visible."]


def test_an_object_without_a_depth_is_not_spoken_of():
    assert sentences([8, 9, 1], [8, 9], "behind it") == ["Object 1 is visible."]
    assert sentences([8, 9], [], "behind it") == []


def test_a_wide_patch_reaches_the_nearer_panel_beside_the_mark():
    assert sentences([2], [1], "near", patch=101, **ONLY_COMPARISONS) == ["Object 2 is at the same depth as object 1."]


def test_too_many_pairs_are_not_compared(monkeypatch):
    monkeypatch.setattr("ground3d.depth.relational_text.MAX_COMPARISONS", 3)
    assert sentences([1, 4], [2, 3], "behind it", **ONLY_COMPARISONS) == []


@pytest.mark.parametrize("command", ["Behind the desk", "it is NEAR.", "in-front-of it", "next  to the bed"])
def test_spatial_words(command):
    assert has_spatial_word(command)


@pytest.mark.parametrize("command", ["the linear lamp", "a backpack in the closet", "the bright scarf", "next one", ""])
def test_parts_of_words_are_not_spatial_words(command):
    assert not has_spatial_word(command)


def test_equation_6_makes_the_background_infinite():
    clean = mask_background(np.array([[2.0, 99], [4, 10]]), np.array([[True, False], [True, True]]))
    assert clean.tolist() == [[2, INF], [4, 10]]


def test_equation_7_puts_the_largest_value_nearest():
    # (10 - 2) / 8, (10 - 4) / 8 and (10 - 10) / 8, times 100.
    assert normalise(np.array([[2, INF], [4, 10]])).tolist() == [[100, INF], [75, 0]]


def test_equation_7_on_a_flat_map_and_a_blank_one():
    assert normalise(np.array([[3, 3, INF]])).tolist() == [[0, 0, INF]]
    assert normalise(np.array([[INF, INF]])).tolist() == [[INF, INF]]


@pytest.mark.parametrize(("patch", "expected"), [(1, 50), (2, 50), (3, 40), (5, 30), (7, 20), (101, 20)])
def test_equation_8_takes_the_least_of_the_patch(patch, expected):
    relative = np.full((9, 12), INF)
    relative[4, 6], relative[5, 6], relative[2, 8], relative[4, 3] = 50, 40, 30, 20
    assert object_depths(relative, [Mark(1, u=6, v=4)], patch) == {1: expected}


def test_equation_8_at_the_border_and_on_the_background():
    relative = np.full((9, 9), INF)
    relative[1, 1], relative[8, 8] = 60, 5
    assert object_depths(relative, [Mark(1, 0, 0), Mark(2, 4, 4), Mark(3, 8, 8)], 5) == {1: 60, 3: 5}


def test_equation_9_ranks_by_difference_in_depth():
    # From object 1 the differences are 40, 5, 2, 45 and 11.
    assert depth_neighbours({1: 50, 2: 10, 3: 55, 4: 48, 5: 95, 6: 39}, 3)[1] == (4, 3, 6)
    assert depth_neighbours({1: 50, 2: 10}, 3) == {1: (2,), 2: (1,)}
    assert depth_neighbours({1: 50}, 3) == {1: ()}


@pytest.mark.parametrize("seed", range(10))
def test_equation_9_agrees_with_trying_every_pair(seed):
    depths = dict(enumerate(np.random.default_rng(seed).integers(0, 30, 25).tolist()))
    for object_id, found in depth_neighbours(depths, 3).items():
        gaps = {other: abs(depth - depths[object_id]) for other, depth in depths.items() if other != object_id}
        assert [gaps[other] for other in found] == sorted(gaps.values())[:3]
