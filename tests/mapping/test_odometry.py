import pytest
from support.sensor_messages import cloud_message, detection, detections_message, tf_message
from support.world import scan_of

from ground3d.mapping.builder import SceneBuilder
from ground3d.settings import SceneSettings

NAMES = ("odom", "robot1/odom", "odom_combined", "t265_odom_frame", "wheelOdom", "odometry", "ODOM", "odom2")


@pytest.mark.parametrize(("frame", "setting"), [*((name, "") for name in NAMES), ("local", "/local")])
def test_detections_do_not_double_when_the_map_is_corrected(frame, setting):
    builder = SceneBuilder("map", SceneSettings(odom_frame=setting))
    chairs = [detection("chair", (x, 0, 0)) for x in (0, 3)]
    for time, shift in [(1, 0), (2, 0), (100, 1.2)]:
        builder.add_transforms(tf_message("map", frame, (shift, 0, 0), time=time), static=False)
        builder.add_detections(detections_message(*chairs, frame=frame, time=time))
    assert [(item.id, item.center[0]) for item in builder.scene.objects] == [(0, 1.2), (1, 4.2)]

    # After a true loop closure it is the old position that is right.
    builder.add_transforms(tf_message("map", frame, (2.4, 0, 0), time=101), static=False)
    builder.add_detections(detections_message(detection("chair", (-1.2, 0, 0)), frame=frame, time=101))
    assert [(item.id, item.center[0]) for item in builder.scene.objects] == [(0, 1.2), (1, 4.2)]


@pytest.mark.parametrize(
    ("frame", "setting", "is_fixed"),
    [("odom", "", True), ("local", "local", True), ("odom_lidar", "odom", False), ("nanodome_lidar", "", False)],
)
def test_only_a_scan_in_a_sensors_frame_clears_space(frame, setting, is_fixed):
    builder = SceneBuilder("map", SceneSettings(odom_frame=setting))
    builder.add_transforms(tf_message("map", frame, (0, 0, 1)), static=True)
    builder.set_map(cloud_message([[1, 0, 1]]))
    builder.add_scan(cloud_message(scan_of([], (0, 0, 1)), frame))

    assert ([1, 0, 1] in builder.scene.cloud.xyz.tolist()) == is_fixed


def test_an_odom_frame_that_is_not_in_the_tree_is_reported_once(caplog):
    builder = SceneBuilder("map", SceneSettings(odom_frame="odmo"))
    builder.add_transforms(tf_message("map", "odom"), static=True)
    for _ in range(2):
        builder.add_detections(detections_message(detection()))

    assert (caplog.text.count("'odom_frame'"), len(builder.scene.objects)) == (1, 1)
