from math import radians

import numpy as np
import pytest
from support.panels import cloud_of, panel

from ground3d.depth.fusion import MetricDepth, align_depth, locate_objects
from ground3d.geometry.camera import look_at
from ground3d.rendering.local_map import local_map_around
from ground3d.rendering.view_renderer import ViewRenderer
from ground3d.world.objects import ObjectTable

PANELS = [panel(1, -0.6, 2.0), panel(2, 0.0, 2.3), panel(3, 0.9, 3.5), panel(4, 0.0, -3.0)]
CENTERS = np.array([item.center for item in PANELS[:3]])


@pytest.fixture(scope="module")
def views():
    renderer = ViewRenderer(local_map_around(cloud_of(PANELS), PANELS), PANELS, ObjectTable(PANELS))
    return [renderer.render_view(look_at((x, 0, 0.2), (0, 2.5, 0), 280, 196, radians(70))) for x in (0, -0.4, 0.4)]


def test_true_depth_gives_each_objects_centre_in_metres_and_none_for_the_unseen(views):
    positions = locate_objects(views, [MetricDepth(segmented.view.depth) for segmented in views])
    assert positions[:3, :2] == pytest.approx(CENTERS[:, :2], abs=0.02)
    assert positions[:3, 2] == pytest.approx(CENTERS[:, 2] + 0.02, abs=0.02)  # a box's lowest 3 cm count as its support
    assert np.isnan(positions[3]).all()


@pytest.mark.parametrize("kind", [lambda z: 7 / z - 3, lambda z: 5 - 0.3 * z], ids=["inverse", "negated"])
def test_a_wrong_scale_a_shift_and_some_outliers_are_undone(views, kind):
    view = views[0].view
    outliers = np.random.default_rng(0).random(view.depth.shape) < 0.05
    metres = align_depth(kind(np.where(outliers, 1.2, view.depth)), view).metres
    assert np.abs(metres - view.depth)[view.alpha & ~outliers].max() < 0.01


def test_a_flat_map_is_aligned_and_known_to_be_poor(views):
    assert align_depth(np.zeros(views[0].owner.shape), views[0].view).error > 0.1


def test_other_views_outvote_one_that_has_the_order_wrong(views):
    depths = [MetricDepth(segmented.view.depth) for segmented in views]
    depths[0] = MetricDepth(views[0].view.depth + (views[0].owner == 0))
    alone, fused = locate_objects(views[:1], depths[:1]), locate_objects(views, depths)
    assert alone[0, 1] > alone[1, 1]
    assert fused[:3] == pytest.approx(CENTERS, abs=0.1)
