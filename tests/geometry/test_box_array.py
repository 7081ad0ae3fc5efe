import numpy as np
import pytest
from scipy.spatial.distance import cdist

from ground3d.geometry.box import Box
from ground3d.geometry.box_array import BoxArray, BoxPairs
from ground3d.geometry.walls import WallsFromBoxes


def boxes(*rows):
    centers, sizes, yaws = (np.array(column, float) for column in zip(*rows, strict=True))
    return BoxArray.of(centers, sizes, yaws)


def test_gaps_and_overlaps_worked_out_by_hand():
    cube = boxes(((0, 0, 0.5), (1, 1, 1), 0))
    others = boxes(((4, 5, 0.5), (1, 1, 1), 0), ((0.5, 0, 0.5), (1, 1, 1), 0), ((0, 0, 3), (1, 1, 1), 0))
    pair = BoxPairs(cube, others)
    assert pair.gap == pytest.approx([5, 0, 1.5])
    assert pair.floor_gap == pytest.approx([5, 0, 0])
    assert pair.iou == pytest.approx([0, 1 / 3, 0])


def test_the_gap_between_turned_boxes_is_a_close_lower_bound():
    rng = np.random.default_rng(0)
    steps = np.linspace(0, 1, 60)[:, None, None]
    for _ in range(100):
        rows = [((*rng.uniform(-3, 3, 2), 0), (*rng.uniform(0.3, 1.5, 2), 1), rng.uniform(-4, 4)) for _ in range(2)]
        corners = [Box(center=center, size=size, yaw=yaw).corners[[0, 2, 6, 4], :2] for center, size, yaw in rows]
        edges = [(ring * steps + np.roll(ring, 1, axis=0) * (1 - steps)).reshape(-1, 2) for ring in corners]
        true, ours = cdist(*edges).min(), BoxPairs(boxes(rows[0]), boxes(rows[1])).floor_gap[0]
        assert ours <= true + 1e-9
        assert ours >= true - 0.3


def test_clearance_stops_at_an_inner_wall_and_at_the_outline():
    table = boxes(((0, 0, 0.5), (1, 1, 1), 0), ((2, 0, 1), (0.2, 6, 2), 0), ((5, 0, 0.5), (1, 1, 1), 0))
    walls = WallsFromBoxes.around(table, np.array([False, True, False]), np.zeros(3, bool), np.empty(0))
    assert walls.clearance(table[[0]])[0, ::2] == pytest.approx([1.4, 2.5, 0, 2.5], abs=1e-4)


def test_a_picture_stands_for_its_wall_where_the_table_has_none():
    table = boxes(((0, 0.8, 0.5), (1, 1, 1), 0), ((2, 0, 1.5), (0.04, 0.8, 0.6), 0), ((5, 0, 0.5), (1, 1, 1), 0))
    walls = WallsFromBoxes.around(table, np.zeros(3, bool), np.array([False, True, False]), np.empty(0))
    assert walls.clearance(table[[0]])[0, 0] == pytest.approx(1.48, abs=1e-4)
