"""Tests frames made from a depth camera's messages, live and in bags."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial import KDTree
from support import bags
from support.camera_messages import CAMERA, camera_info, compressed, image, inverse_depth, millimetres, pose
from support.color_models import use_color_models
from support.world import CHAIR, frame_of, tour

from ground3d import Scene
from ground3d.errors import FrameError, InputError
from ground3d.mapping.builder import SceneBuilder
from ground3d.settings import SceneSettings

FRAME = frame_of([CHAIR])
COLOR, DEPTH = image(FRAME.color, "rgb8"), image(FRAME.depth, "32FC1")
INFO = camera_info(FRAME.color_camera)


@pytest.fixture
def builder():
    builder = SceneBuilder("map", SceneSettings())
    builder.add_transforms(pose(FRAME, 1.0), static=True)
    return builder


@pytest.mark.parametrize(
    ("color", "depth"),
    [
        (COLOR, DEPTH),
        (image(FRAME.color[..., ::-1], "bgr8", padding=5), image(millimetres(FRAME.depth), "16UC1", 1.02, padding=6)),
        (compressed(FRAME.color, "rgb8; jpeg compressed bgr8"), inverse_depth(FRAME.depth)),
        (COLOR, image(frame_of([CHAIR], size=(80, 60)).depth, "32FC1")),
        (image(frame_of([CHAIR], size=(320, 240)).color, "rgb8"), DEPTH),
    ],
)
def test_every_kind_of_image_gives_the_same_cloud(builder, color, depth):
    builder.set_camera_info(INFO)
    builder.add_image("depth", depth)
    builder.add_image("color", color)

    cloud = builder.scene.cloud
    assert len(cloud) > 4000
    assert np.percentile(KDTree(FRAME.points()).query(cloud.xyz)[0], 90) < 0.06
    assert np.abs(np.percentile(cloud.xyz[:, 2], [1, 30])).max() < 0.003  # the floor
    on_chair = (np.abs(cloud.xyz[:, :2]).max(axis=1) < 0.26) & (cloud.xyz[:, 2] > 0.02)
    assert (on_chair == (cloud.rgb[:, 1] < 90)).mean() > 0.99


def test_an_image_can_wait_for_its_transform_and_its_intrinsics():
    builder = SceneBuilder("map", SceneSettings())
    builder.add_image("color", COLOR)
    with pytest.raises(FrameError, match="No transform"):
        builder.add_image("depth", DEPTH)
    builder.add_transforms(pose(FRAME, 1.0), static=True)
    with pytest.raises(FrameError, match="no CameraInfo"):
        builder.add_image("depth", DEPTH)
    builder.set_camera_info(INFO)
    builder.add_image("depth", DEPTH)

    assert builder.scene.cloud


def test_what_a_camera_gets_wrong_is_named(builder):
    with pytest.raises(InputError, match="not calibrated"):
        builder.set_camera_info(replace(INFO, k=np.zeros(9)))
    builder.set_camera_info(INFO)
    builder.add_transforms(bags.shift("infrared", 0.05, parent=CAMERA), static=True)
    builder.add_image("color", COLOR)
    with pytest.raises(InputError, match="aligned to the colour"):
        builder.add_image("depth", image(FRAME.depth, "32FC1", frame="infrared"))
    with pytest.raises(InputError, match="stamps within"):
        [builder.add_image("depth", replace(DEPTH, header=bags.points(stamp=9).header)) for _ in range(200)]
    assert builder.scene.version == 0


def test_empty_depth_changes_nothing(builder):
    builder.set_camera_info(INFO)
    builder.add_image("color", COLOR)
    builder.add_image("depth", image(np.zeros((120, 160), np.uint16), "16UC1"))

    assert (builder.scene.version, builder.next_keyframe()) == (0, None)


def realsense(with_tf=True):
    for stamp, frame in enumerate(tour([CHAIR]), start=1):
        yield stamp, "/camera/color/image_raw/compressed", compressed(frame.color, "png", stamp)
        yield stamp, "/camera/depth/image_rect_raw", image(millimetres(frame.depth / 2), "16UC1", stamp)
        yield stamp, "/camera/aligned_depth_to_color/image_raw", image(millimetres(frame.depth), "16UC1", stamp)
        yield stamp, "/camera/depth/camera_info", replace(INFO, k=INFO.k * 2)
        yield stamp + 0.01, "/camera/color/camera_info", INFO
        if with_tf:
            yield stamp + 0.1, "/tf", pose(frame, stamp)


@pytest.mark.parametrize("storage", ["mcap", "ros1"])
def test_a_cameras_bag_gives_a_cloud_at_once_and_objects_when_asked(tmp_path, monkeypatch, storage):
    scene = Scene.load(bags.record(tmp_path / "run", realsense(), storage))
    assert (len(scene.cloud) > 10_000, len(scene.objects)) == (True, 0)

    use_color_models(monkeypatch)
    (chair,) = (item for item in scene.detected().objects if item.label not in ("wall", "floor"))
    assert chair.id in scene.detected().embeddings
    assert chair.center == pytest.approx(CHAIR.center, abs=0.05)


def test_a_cameras_bag_without_transforms_says_so(tmp_path):
    with pytest.raises(FrameError, match=f"No transform from '{CAMERA}' to 'map'"):
        Scene.load(bags.record(tmp_path / "run", realsense(with_tf=False)))
