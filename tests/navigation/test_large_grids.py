"""Tests that a large or repeated occupancy grid costs little, and gives the same result."""

import numpy as np
import pytest
from support.sensor_messages import grid_message

from ground3d.errors import InputError
from ground3d.integration.live_scene import LiveScene
from ground3d.navigation import free_space
from ground3d.settings import SceneSettings


@pytest.mark.parametrize("seed", range(3))
def test_clearance_by_blocks_is_that_of_the_whole(seed, monkeypatch):
    monkeypatch.setattr(free_space, "_BLOCK", 32)
    free = np.random.default_rng(seed).random((100, 150)) > 0.003
    whole = np.minimum(free_space._clearance(np.pad(free, 1), 0.05)[1:-1, 1:-1], 0.6)
    assert free_space._capped_clearance(free, 0.05, 0.6) == pytest.approx(whole)


def test_a_repeated_grid_is_kept_a_changed_one_taken_and_a_huge_one_refused():
    live, values = LiveScene("map", "", SceneSettings(), {}), np.zeros((20, 30))
    live.set_grid(grid_message(values))
    first = live.grid
    live.set_grid(grid_message(values))
    assert live.grid is first
    values[3, 4] = 100
    live.set_grid(grid_message(values))
    with pytest.raises(InputError, match="over the limit of 64,000,000"):
        live.set_grid(grid_message(values, shape=(9000, 9000)))
    assert live.grid.blocked[3, 4]
