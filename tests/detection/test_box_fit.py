import numpy as np
import pytest

from ground3d.detection.box_fit import fit_box
from ground3d.geometry.arrays import yaw_rotation
from ground3d.geometry.box import Box, iou


@pytest.mark.parametrize("seed", range(10))
def test_a_fitted_box_holds_its_points_and_follows_their_yaw(seed):
    random = np.random.default_rng(seed)
    true = Box(center=tuple(random.normal(0, 5, 3)), size=(2.0, 0.6, 0.8), yaw=random.uniform(-3, 3))
    points = random.uniform(-0.5, 0.5, (3000, 3)) * true.size @ yaw_rotation(true.yaw).T + true.center
    box = fit_box(points, base_yaw=random.uniform(-0.7, 0.7), margin=0.03)

    assert box.contains(points).all()
    assert iou(box, true) > 0.7


def test_trimming_leaves_out_outliers():
    points = np.random.default_rng(0).random((1000, 3))
    points[0] = 0.5, 0.5, 9.0

    assert fit_box(points, margin=0).size[2] == pytest.approx(9, abs=0.05)
    assert fit_box(points, margin=0, trim_percent=1).size == pytest.approx((1, 1, 1), abs=0.05)
