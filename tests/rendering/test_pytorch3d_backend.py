import os
import runpy
import sys
from math import radians
from unittest.mock import Mock

import numpy as np
import pytest
from support import pytorch3d_env

from ground3d.geometry.camera import look_at
from ground3d.geometry.cloud import Cloud
from ground3d.rendering.render import render


@pytest.mark.parametrize(("width", "height"), [(96, 96), (120, 70)])
def test_the_splat_renderer_agrees_with_pytorch3d(width, height):
    if not pytorch3d_env.is_installed():
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("PyTorch3D is not installed. Run scripts/pytorch3d_env.sh.")
    cloud = Cloud.from_finite(np.random.default_rng(0).uniform(-2, 2, (3000, 3)))
    camera = look_at((0.9, -1.2, 0.7), (-0.2, 0.4, 0.1), width, height, radians(90))  # inside: some points are behind
    ours = render(cloud, camera, 2.5)
    depth, point_index, _ = pytorch3d_env.rasterize(cloud.xyz, camera, 2.5)

    assert 0.5 < ours.alpha.mean() < 0.99
    same = point_index == ours.point_index
    assert (~same).sum() <= 2  # PyTorch3D works in float32, which can tip a pixel on a disc's rim
    np.testing.assert_allclose(depth[same], ours.depth[same], atol=1e-5)


@pytest.mark.parametrize(("height", "width", "side"), [(70, 120, 16), (480, 640, 64), (1000, 1000, 64)])
@pytest.mark.parametrize("radius", [0.5, 15, 60, 70])
def test_no_bin_is_touched_by_more_discs_than_it_can_hold(monkeypatch, height, width, side, radius):
    for name in ("torch", "pytorch3d.renderer", "pytorch3d.structures", "pytorch3d.utils"):  # the bound needs none
        monkeypatch.setitem(sys.modules, name, Mock())
    bound = runpy.run_path(str(pytorch3d_env.BACKEND))["most_points_in_a_bin"]
    rng = np.random.default_rng(0)
    for center in rng.uniform(-0.1, 1.1, (20, 2)) * (width, height):
        pixels = rng.normal(center, side, (500, 2))
        homogeneous = np.column_stack([pixels, np.ones(500)]) * rng.uniform(1, 5, (500, 1))
        # PyTorch3D counts its bins from the bottom right corner.
        corners = (width, height) - np.mgrid[:width:side, :height:side].reshape(2, -1, 1).transpose(1, 2, 0)
        touches = ((pixels + radius > corners - side) & (pixels - radius < corners)).all(axis=2)
        assert touches.sum(axis=1).max() <= bound(homogeneous, (height, width), radius) <= 500
