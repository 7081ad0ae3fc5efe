import numpy as np
import pytest
from support.panels import panel

from ground3d.errors import NoSceneError
from ground3d.geometry.camera import project
from ground3d.geometry.cloud import Cloud
from ground3d.rendering.cameras import paper_camera, paper_radius

ROOM = Cloud(np.float32([(0, 0, 0), (4, 2, 2)]))  # mean (2, 1, 1), raised to (2, 1, 2.5)


def test_the_eye_mirrors_the_anchors_in_the_raised_centre():
    camera = paper_camera(ROOM, [panel(1, 3, 0, 0), panel(2, 4, 1, 1)], 1000)
    np.testing.assert_allclose(camera.eye, (0.5, 1.5, 4.5))
    pixels, depths = project(camera, np.array([(3.5, 0.5, 0.5)]))
    np.testing.assert_allclose(pixels, [(499.5, 499.5)])
    np.testing.assert_allclose(depths, [26**0.5])
    assert camera.intrinsic[0, 0] == pytest.approx(500)  # 90 degrees


def test_left_of_the_anchor_in_the_room_is_left_in_the_image():
    camera = paper_camera(ROOM, [panel(1, 4, 1, 0.5)], 1000)  # facing +x, so +y is on the left
    (left, right, high), _ = project(camera, np.array([(4, 2, 0.5), (4, 0, 0.5), (4, 1, 1.5)]))
    assert left[0] < 499.5 < right[0]
    assert high[1] < 499.5


def test_without_anchors_the_camera_looks_down_on_the_room():
    camera = paper_camera(ROOM, [], 100)
    np.testing.assert_allclose(camera.eye, (2, 1, 4))
    np.testing.assert_allclose(camera.world_to_camera[2, :3], (0, 0, -1))


def test_an_empty_cloud_is_refused():
    with pytest.raises(NoSceneError, match="no cloud"):
        paper_camera(Cloud(), [panel(1, 0, 0)], 100)


def test_discs_are_a_hundredth_of_half_the_image():
    assert (paper_radius(1000), paper_radius(680)) == pytest.approx((5, 3.4))
