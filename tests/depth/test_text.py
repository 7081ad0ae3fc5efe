import pytest
from support.panels import CAMERA, cloud_of, panel

from ground3d.depth.relational_text import describe_depth, has_spatial_word
from ground3d.depth.sources import zbuffer
from ground3d.rendering.id_marks import place_marks
from ground3d.rendering.render import render
from ground3d.settings import Settings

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


def said(*arguments, **settings):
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
    assert said([2, 5], [2, 5], "the nearer one", **ONLY_COMPARISONS) == ["Object 2 is at the same depth as object 5."]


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
    assert said([4, 2, 1], anchors, command, neighbour_sentences=False, keyword_sentences=keywords) == [
        "Of the marked objects, object 1 is closest to the camera.",
        "Of the marked objects, object 4 is farthest from the camera.",
        "Object 2 is visible.",
    ]


def test_a_comparison_displaces_the_fallback():
    assert said([1], [2], "near it", neighbour_sentences=False) == [
        "Object 1 is closer to the camera than object 2 by 20.0 units."
    ]


def test_a_tie_or_a_lone_object_is_no_extreme():
    assert said([2, 5], [], "it", neighbour_sentences=False) == ["Object 2 is visible.", "Object 5 is visible."]
    assert said([1], [1], "the nearest") == ["Object 1 is visible."]


def test_an_object_without_a_depth_is_not_spoken_of():
    assert said([8, 9, 1], [8, 9], "behind it") == ["Object 1 is visible."]
    assert said([8, 9], [], "behind it") == []


def test_a_wide_patch_reaches_the_nearer_panel_beside_the_mark():
    assert said([2], [1], "near", patch=101, **ONLY_COMPARISONS) == ["Object 2 is at the same depth as object 1."]


def test_too_many_pairs_are_not_compared(monkeypatch):
    monkeypatch.setattr("ground3d.depth.relational_text.MAX_COMPARISONS", 3)
    assert said([1, 4], [2, 3], "behind it", **ONLY_COMPARISONS) == []


@pytest.mark.parametrize("command", ["Behind the desk", "it is NEAR.", "in-front-of it", "next  to the bed"])
def test_spatial_words(command):
    assert has_spatial_word(command)


@pytest.mark.parametrize("command", ["the linear lamp", "a backpack in the closet", "the bright scarf", "next one", ""])
def test_parts_of_words_are_not_spatial_words(command):
    assert not has_spatial_word(command)
