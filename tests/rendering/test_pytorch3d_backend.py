import os
from math import radians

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
