import numpy as np
import pytest
from support.bags import FORMATS, detections, patrol, points, record, shift, text, thing

from ground3d import Scene
from ground3d.errors import FrameError, InputError
from ground3d.io.tables import write_table
from ground3d.world.objects import ObjectTable

OPTICAL = "camera_rgb_optical_frame"


@pytest.mark.parametrize("storage", FORMATS)
def test_a_bag_loads_as_the_recording_leaves_the_room(tmp_path, storage):
    scene = Scene.load(record(tmp_path / "run", patrol(), storage))

    assert len(scene.cloud) == 2
    assert [(item.id, item.label, item.center[0]) for item in scene.objects] == [(5, "chair", 7), (9, "sofa", -9)]


def test_a_table_stands_in_for_detections_however_many_topics_have_them(tmp_path):
    write_table(tmp_path / "table.json", ObjectTable([thing(1, "desk")]))
    path = record(tmp_path / "run", [*patrol(), (9, "/other", detections(thing(2, "lamp")))])

    assert [item.label for item in Scene.load(path, tmp_path / "table.json").objects] == ["desk"]


def test_a_message_waits_for_its_transform_but_not_for_ever(tmp_path):
    path = record(tmp_path / "run", [(1, "/points", points(frame="/lidar")), (3, "/tf_static", shift("lidar", 2.0))])

    assert Scene.load(path, transform_timeout=2.5).cloud.xyz[0, 0] == -18
    with pytest.raises(FrameError, match="No transform from 'lidar' to 'map'"):
        Scene.load(path)


def test_an_unusable_message_is_reported_and_leaves_the_scene_as_it_was(tmp_path, caplog):
    path = record(tmp_path / "run", [(1, "/points", points()), (2, "/points", points(np.empty((0, 3))))])

    assert len(Scene.load(path).cloud) == 2
    assert "/points at 2.000 s. The PointCloud2 is empty" in caplog.text


def test_a_kinects_bag_names_the_missing_transform_and_the_way_out(data):
    path = data / "formats/kinect_ros1.bag"
    with pytest.raises(
        FrameError, match=f"from '{OPTICAL}' to 'map'.*'map_frame' to '{OPTICAL}' and 'up_axis' to '-y'"
    ):
        Scene.load(path)
    with pytest.raises(InputError, match="z points ahead"):
        Scene.load(path, map_frame=OPTICAL)

    cloud = Scene.load(path, map_frame=OPTICAL, up_axis="-y").cloud
    # Points come in the picture's order, so the first rows must be the highest, and all of them ahead.
    assert cloud.xyz[:1000, 2].mean() > cloud.xyz[-1000:, 2].mean()
    assert cloud.xyz[:, 1].min() > 0
    assert cloud.rgb.std() > 10


@pytest.mark.parametrize(("up_axis", "upright"), [("y", (1, -0.5, 2)), ("-y", (1, 0.5, -2))])
def test_up_axis_turns_cloud_and_detections_alike(tmp_path, up_axis, upright):
    recording = [(1, "/points", points([(1, 2, 0.5)])), (1, "/objects", detections(thing(0, "lamp", 1.0, 2.0)))]
    scene = Scene.load(record(tmp_path / "run", recording), up_axis=up_axis)

    assert scene.cloud.xyz[0] == pytest.approx(upright)
    assert scene.objects[0].center == pytest.approx(upright)


@pytest.mark.parametrize(
    ("recording", "settings", "message"),
    [
        ([(1, "/command", text("a"))], {}, "no sensor_msgs/msg/PointCloud2 at all"),
        ([], {}, "no sensor_msgs/msg/PointCloud2 at all"),
        (patrol(), {"max_points": 1}, "max_points"),
        (patrol(), {"units": "mm"}, "in metres"),
        (patrol(), {"map_frame": "odom"}, "Known frames: base, camera, map"),
    ],
)
def test_a_bag_that_gives_no_room_says_why(tmp_path, recording, settings, message):
    with pytest.raises(InputError, match=message):
        Scene.load(record(tmp_path / "run", recording), **settings)


def test_a_scannet_folder_serves_as_cloud_and_as_objects(data):
    scene = Scene.load(data / "scannet/scene0000_00", data / "scannet/scene0000_00")

    assert (len(scene.cloud), len(scene.objects)) == (81_369, 67)
