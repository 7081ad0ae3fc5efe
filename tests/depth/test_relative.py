import numpy as np
import pytest

from ground3d.depth.relational_text import depth_neighbours, mask_background, normalise, object_depths
from ground3d.rendering.id_marks import Mark

INF = np.inf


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
