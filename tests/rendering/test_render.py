import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from math import radians

import numpy as np
import pytest
from support.panels import CAMERA, cloud_of, panel

from ground3d.errors import Ground3dError
from ground3d.geometry.camera import look_at, project
from ground3d.geometry.cloud import Cloud
from ground3d.rendering.render import NEAR, render


def by_definition(cloud, camera, radius, world_radius):
    """Return the depth and point index by testing every point against every pixel."""
    pixels, depths = project(camera, cloud.xyz)
    radii = np.maximum(radius, world_radius * camera.intrinsic[0, 0] / depths)
    v, u = np.mgrid[: camera.height, : camera.width][..., None]
    covers = ((u - pixels[:, 0]) ** 2 + (v - pixels[:, 1]) ** 2 <= radii**2) & (depths >= NEAR)
    seen = np.where(covers, depths, np.inf)
    return seen.min(axis=2), np.where(covers.any(axis=2), seen.argmin(axis=2), -1)


@pytest.mark.parametrize("seed", range(30))
def test_a_view_is_what_its_definition_says(seed):
    rng = np.random.default_rng(seed)
    cloud = Cloud.from_finite(rng.uniform(-2, 2, (150, 3)), rng.integers(0, 256, (150, 3), np.uint8))
    width, height = map(int, rng.integers(1, 60, 2))
    camera = look_at(rng.uniform(-2, 2, 3), rng.uniform(-1, 1, 3), width, height, radians(90))
    radius, world_radius = rng.choice((0.75, 2.5, 5, 9)), rng.choice((0, 0.2))
    view = render(cloud, camera, radius, world_radius=world_radius)
    depth, point_index = by_definition(cloud, camera, radius, world_radius)
    np.testing.assert_array_equal(view.point_index, point_index)
    np.testing.assert_allclose(view.depth, depth, rtol=1e-6)
    np.testing.assert_array_equal(view.alpha, point_index >= 0)
    np.testing.assert_array_equal(view.image, np.where(view.alpha[..., None], cloud.rgb[point_index], 255))
    assert (view.image.dtype, view.depth.dtype, view.point_index.dtype) == (np.uint8, np.float32, np.int32)


def test_left_in_the_image_is_left_in_the_room_and_up_is_up():
    # Facing +y with z up, one's left hand is at -x.
    view = render(cloud_of([panel(1, -1, 2, 1), panel(2, 1, 2, -1)]), CAMERA, 2)
    assert view.image[50, 50].tolist() == [1, 0, 0]
    assert view.image[150, 150].tolist() == [2, 0, 0]
    assert not view.alpha[50, 150]
    assert not view.alpha[150, 50]


@pytest.mark.parametrize("radius", [0, 0.28])
def test_a_disc_smaller_than_a_pixel_still_takes_one(radius):
    view = render(Cloud(np.float32([(0.101, 1, -0.201)])), CAMERA, radius)  # at column 109.6, row 119.6
    assert np.argwhere(view.alpha).tolist() == [[120, 110]]


@pytest.mark.parametrize("points", [[], [(0, -1, 0)], [(0, 0, 0)], [(3e38, 1, -3e38)]])
def test_with_nothing_in_sight_the_view_is_blank(points):
    view = render(Cloud(np.float32(points).reshape(-1, 3)), CAMERA, 3)
    assert (view.image == 255).all()
    assert np.isposinf(view.depth).all()
    assert (view.point_index == -1).all()


def test_a_cloud_without_colour_is_shaded_by_height():
    view = render(Cloud(cloud_of([panel(1, 0, 2, 1), panel(2, 0, 2, -1)]).xyz), CAMERA, 2)
    assert view.image[50, 100].mean() > view.image[150, 100].mean() + 50
    assert view.image[view.alpha].min(axis=1).max() < 128  # nothing passes for the background


def test_threads_do_not_disturb_each_other():
    clouds = [Cloud.from_finite(np.random.default_rng(seed).uniform(-2, 2, (20_000, 3))) for seed in range(8)]
    with ThreadPoolExecutor(4) as pool:
        views = list(pool.map(lambda cloud: render(cloud, CAMERA, 2), clouds))
    for cloud, view in zip(clouds, views, strict=True):
        np.testing.assert_array_equal(view.point_index, render(cloud, CAMERA, 2).point_index)


def test_numba_loads_late_and_needs_nowhere_to_write():
    program = """
import sys
from support.panels import *
import ground3d.grounding.grounder
from ground3d.rendering.render import render
assert "numba" not in sys.modules and "torch" not in sys.modules
from numba.core.caching import CacheImpl
CacheImpl._locator_classes = []  # as when no folder can be written to
assert render(cloud_of([panel(1, 0, 2)]), CAMERA, 2).depth[100, 100] == 2
from ground3d.rendering.splat import _rasterize
assert _rasterize.stats.cache_path is None
"""
    subprocess.run([sys.executable, "-c", program], check=True, env={**os.environ, "PYTHONPATH": ":".join(sys.path)})


def test_a_missing_pytorch3d_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pytorch3d", None)
    with pytest.raises(Ground3dError, match="Install PyTorch3D, or set 'renderer' to 'splat'"):
        render(cloud_of([panel(1, 0, 2)]), CAMERA, 2, "pytorch3d")
