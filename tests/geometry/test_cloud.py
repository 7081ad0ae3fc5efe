import numpy as np
import pytest

from ground3d.geometry.cloud import Cloud, Voxels


@pytest.mark.parametrize("seed", range(3))
def test_past_the_limit_detail_goes_and_no_part_of_the_map(seed):
    random, voxels = np.random.default_rng(seed), Voxels(0.02, 2000)
    for room in range(-5, 5):
        voxels = voxels.adding(Cloud.from_finite(random.random((3000, 3)) + np.array([10 * room, 0, 0])))
        assert len(voxels.cloud) <= 2000

    assert np.unique(voxels.cloud.xyz[:, 0] // 10, return_counts=True)[1].min() > 50


@pytest.mark.parametrize("seed", range(5))
def test_each_voxel_holds_its_newest_point(seed):
    random, voxels, newest = np.random.default_rng(seed), Voxels(0.25, 10_000), {}
    for count in (*random.integers(0, 2000, 4), 0):
        points = random.uniform(-1, 1, (count, 3)).astype(np.float32)
        voxels = voxels.adding(Cloud(points))
        newest |= {tuple(point // 0.25): point.tolist() for point in points}

    assert sorted(voxels.cloud.xyz.tolist()) == sorted(newest.values())


def test_a_lidar_does_not_wipe_out_colour():
    point = np.zeros((1, 3), np.float32)
    voxels = Voxels(0.02, 1000).adding(Cloud(point, np.array([[9, 8, 7]], np.uint8))).adding(Cloud(point))

    assert voxels.cloud.rgb.tolist() == [[9, 8, 7]]
