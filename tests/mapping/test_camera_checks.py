"""A camera that is set up wrongly gives the right room, or a warning that names what to mend."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from support.bags import record
from support.camera_messages import camera_info, image, millimetres, pose
from support.world import CHAIR, ROOM, export, frame_of, tour

from ground3d import Scene
from ground3d.errors import InputError

FRAME = frame_of([])
BODY_FROM_OPTICAL = np.array([[0, 0, 1, 0], [-1, 0, 0, 0], [0, -1, 0, 0], [0, 0, 0, 1.0]])


def distance_to_walls(scene):
    low, high = ROOM
    return np.percentile(np.abs(np.maximum(low - scene.cloud.xyz, scene.cloud.xyz - high).max(axis=1)), 95)


def recorded(folder, info=None, depth=None, posed=FRAME, color_topic="/camera/color/image_raw"):
    messages = {
        "/tf_static": pose(posed, 1.0),
        "/camera/color/camera_info": info or camera_info(FRAME.depth_camera),
        color_topic: image(FRAME.color, "rgb8"),
        "/camera/depth/image": depth or image(millimetres(FRAME.depth), "16UC1"),
    }
    return record(folder / "run", [(1 + number / 10, *entry) for number, entry in enumerate(messages.items())])


def with_pose(frame, world_to_camera):
    camera = replace(frame.depth_camera, world_to_camera=world_to_camera)
    return replace(frame, color_camera=camera, depth_camera=camera)


def test_a_sound_camera_gets_no_warning(tmp_path, caplog):
    export(tmp_path / "frames", tour([CHAIR]))
    assert distance_to_walls(Scene.load(recorded(tmp_path))) < 0.01
    assert Scene.load(tmp_path / "frames").cloud
    assert not caplog.text


def test_real_frames_get_no_warning_about_their_camera(data, caplog):
    assert Scene.load(data / "frames/scene0378_00").cloud
    assert not caplog.text


@pytest.mark.parametrize("factor", [0.5, 6, 640 / 848])
def test_intrinsics_for_another_size_of_image_are_warned_of(factor, tmp_path, caplog):
    info = camera_info(FRAME.depth_camera)
    info.k = info.k * np.repeat([factor, factor, 1], 3)
    Scene.load(recorded(tmp_path, info))
    assert "The intrinsics don't fit" in caplog.text
    assert "CameraInfo" in caplog.text


@pytest.mark.parametrize(("topic", "right", "wrong"), [("image_rect_color", "p", "k"), ("image_raw", "k", "p")])
def test_rectified_images_follow_p_and_raw_ones_k(topic, right, wrong, tmp_path):
    info, matrices = camera_info(FRAME.depth_camera), {right: FRAME.depth_camera.intrinsic}
    matrices[wrong] = matrices[right] * [[1.3, 1, 1], [1, 1.3, 1], [1, 1, 1]]
    info.k, info.p = matrices["k"].ravel(), np.pad(matrices["p"], ((0, 0), (0, 1))).ravel()
    assert distance_to_walls(Scene.load(recorded(tmp_path, info, color_topic=f"/camera/color/{topic}"))) < 0.01


def test_a_region_of_interest_moves_the_principal_point(tmp_path):
    info = camera_info(FRAME.depth_camera)
    info.k = info.k + np.array([0, 0, 30, 0, 0, 10, 0, 0, 0])
    info.roi.x_offset, info.roi.y_offset, info.roi.width, info.roi.height = 30, 10, info.width, info.height
    info.width, info.height = 320, 240
    assert distance_to_walls(Scene.load(recorded(tmp_path, info))) < 0.01


@pytest.mark.parametrize("scale", [5000, 4000, 10])
def test_depth_in_another_unit_is_warned_of_and_the_setting_mends_it(scale, tmp_path, caplog):
    bag = recorded(tmp_path, depth=image(np.rint(FRAME.depth * scale).astype(np.uint16), "16UC1"))
    assert distance_to_walls(Scene.load(bag, depth_scale=scale)) < 0.05
    assert not caplog.text
    with suppress(InputError):  # if no depth at all is within range
        Scene.load(bag)
    assert "'depth_scale'" in caplog.text


def test_a_room_that_comes_out_absurd_is_warned_of_though_its_depth_is_in_range(tmp_path, caplog):
    close_up = frame_of([], eye=(0, 0, 0.9), gaze=(0, 0.5, 0))
    export(tmp_path, [replace(close_up, depth=5 * close_up.depth)])
    Scene.load(tmp_path)
    assert "m below the camera" in caplog.text


def test_float_depth_in_millimetres_is_refused_with_a_warning(tmp_path, caplog):
    with pytest.raises(InputError, match="within range"):
        Scene.load(recorded(tmp_path, depth=image(FRAME.depth * 1000, "32FC1")))
    assert "float depth in metres" in caplog.text


def test_saturated_depth_is_no_return(tmp_path, caplog):
    depth = millimetres(FRAME.depth)
    depth[:80] = 65535
    assert distance_to_walls(Scene.load(recorded(tmp_path, depth=image(depth, "16UC1")))) < 0.01
    assert not caplog.text


def test_a_body_frame_in_place_of_the_optical_one_is_warned_of(tmp_path, caplog):
    Scene.load(recorded(tmp_path, posed=with_pose(FRAME, BODY_FROM_OPTICAL @ FRAME.depth_camera.world_to_camera)))
    assert "body frame" in caplog.text
    assert "optical" in caplog.text


def test_poses_in_a_y_up_world_are_warned_of_once_and_the_setting_mends_them(tmp_path, caplog):
    to_z_up = np.array([[1, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1.0]])
    export(tmp_path, [with_pose(frame, frame.depth_camera.world_to_camera @ to_z_up) for frame in tour([])])
    assert distance_to_walls(Scene.load(tmp_path, up_axis="y")) < 0.01
    assert not caplog.text
    Scene.load(tmp_path)
    assert caplog.text.count("its poses' world is not z-up") == 1
