import numpy as np
import pytest
from rosbags.highlevel import AnyReader
from rosbags.typesys import Stores, get_typestore
from support.cloud_layouts import color_columns, scrambled_message
from support.sensor_messages import cloud_message

from ground3d.errors import InputError
from ground3d.geometry.cloud import Cloud
from ground3d.io.point_cloud2 import PackedField, decode_cloud, pack_cloud

LIMIT = 10**6


@pytest.mark.parametrize("kind", ["none", "rgb", "rgba", "bytes", "floats"])
def test_every_layout_gives_the_same_points(kind):
    rng = np.random.default_rng(0)
    for _ in range(40):
        height, width = map(int, rng.integers(1, 7, 2))
        xyz = rng.normal(size=(height * width, 3)).astype(rng.choice(["f4", "f8"]))
        lost = rng.random(len(xyz)) < 0.2
        xyz[lost, rng.integers(3)] = rng.choice([np.nan, np.inf, -np.inf])
        rgb = rng.integers(256, size=xyz.shape, dtype=np.uint8)
        columns = dict(zip("xyz", xyz.T, strict=True), ring=np.ones(len(xyz), "u2"), **color_columns(kind, rgb))

        cloud = decode_cloud(scrambled_message(rng, columns, height, width), LIMIT)

        np.testing.assert_array_equal(cloud.xyz, xyz[~lost].astype(np.float32), strict=True)
        if kind == "none":
            assert cloud.rgb is None
        else:
            np.testing.assert_array_equal(cloud.rgb, rgb[~lost], strict=True)


def test_packing_gives_pcl_layout_and_decodes_back():
    cloud = Cloud(np.array([[1, 2, 3]], np.float32), np.array([[0x11, 0x22, 0x33]], np.uint8))
    packed = pack_cloud(cloud)
    assert packed.data == np.array([1, 2, 3], "<f4").tobytes() + b"\x33\x22\x11\x00"
    assert packed.fields[-1] == ("rgb", 12, 7)
    assert decode_cloud(packed, LIMIT).rgb.tolist() == cloud.rgb.tolist()


def test_an_empty_message_is_an_empty_cloud():
    assert len(decode_cloud(pack_cloud(Cloud()), LIMIT)) == 0


def test_row_step_may_be_left_unset():
    message = cloud_message(np.eye(3))
    message.row_step = 0
    assert decode_cloud(message, LIMIT).xyz.tolist() == np.eye(3).tolist()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"data": bytes(30)}, "truncated"),
        ({"data": bytes(72)}, "72 bytes"),
        ({"height": 0}, "0 rows"),
        ({"point_step": 0}, "point_step of 0"),
        ({"width": LIMIT + 1}, "max_points"),
        ({"fields": [PackedField("x", 0, 7), PackedField("y", 4, 7)]}, "x, y and z"),
        ({"fields": [PackedField("x", 10, 7)]}, "'x' ends beyond"),
    ],
)
def test_malformed_messages_name_the_cause(change, cause):
    message = cloud_message(np.eye(3))
    vars(message).update(change)
    with pytest.raises(InputError, match=cause):
        decode_cloud(message, LIMIT)


def test_a_damaged_layout_is_refused_or_gives_finite_points():
    rng, refused = np.random.default_rng(0), 0
    for _ in range(500):
        xyz, rgb = rng.normal(size=(12, 3)).astype("f4"), rng.integers(256, size=(12, 3), dtype=np.uint8)
        message = scrambled_message(rng, dict(zip("xyz", xyz.T, strict=True), **color_columns("rgb", rgb)), 3, 4)
        part = rng.choice(["height", "width", "point_step", "row_step", "data", "offset", "datatype", "name"])
        number, index = int(rng.choice([0, 1, 3, 7, 9, 40, 255, 2**32 - 1])), rng.integers(len(message.fields))
        if part == "data":
            message.data = message.data[: number % len(message.data)]
        elif part in PackedField._fields:
            message.fields[index] = message.fields[index]._replace(**{part: "x" if part == "name" else number})
        else:
            setattr(message, part, number)
        try:
            cloud = decode_cloud(message, LIMIT)
        except InputError:
            refused += 1
        else:
            assert np.isfinite(cloud.xyz).all()
            assert cloud.rgb is None or cloud.rgb.shape == cloud.xyz.shape
    assert 250 < refused < 500


def test_real_kinect_cloud(data):
    with AnyReader([data / "formats" / "kinect_ros1.bag"]) as bag:
        connection, _, raw = next(bag.messages())
        message = bag.deserialize(raw, connection.msgtype)
    points = message.data.reshape(-1, 32)
    xyz = points[:, :12].copy().view("<f4")
    seen = ~np.isnan(xyz[:, 2])

    cloud = decode_cloud(message, LIMIT)

    assert len(cloud) == 233_301
    np.testing.assert_array_equal(cloud.xyz, xyz[seen])
    np.testing.assert_array_equal(cloud.rgb, points[seen][:, [18, 17, 16]])


def test_real_lidar_cloud_with_unaligned_points(data):
    raw = (data / "formats" / "lidar_pointcloud2.cdr").read_bytes()
    message = get_typestore(Stores.ROS2_JAZZY).deserialize_cdr(raw, "sensor_msgs/msg/PointCloud2")
    cloud = decode_cloud(message, LIMIT)
    xyz = message.data.reshape(-1, 26)[:, :12].copy().view("<f4")
    assert (len(xyz), len(cloud), cloud.rgb) == (64_000, 59_422, None)  # its driver writes no return as (0, 0, 0)
    np.testing.assert_array_equal(cloud.xyz, xyz[xyz.any(axis=1)])
