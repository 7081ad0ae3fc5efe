"""Writes bags as a robot would record them. A recording is a list of (seconds, topic, message)."""

from functools import cache

from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_typestore

from ground3d.geometry.cloud import Cloud
from ground3d.io.bag import STRING, TRANSFORMS, typestore
from ground3d.io.bag_export import cloud_message, detections_message
from ground3d.world.objects import SceneObject

FORMATS = ("mcap", "sqlite3", "ros1")
CORNERS = [(-20, -20, 0), (20, 20, 3)]


def thing(object_id, label, x=0.0, y=0.0):
    return SceneObject(id=object_id, detected_label=label, center=(x, y, 0.5), size=(0.5, 0.5, 1.0))


def points(xyz=CORNERS, frame="map", stamp=1.0):
    return cloud_message(Cloud.from_finite(xyz), frame, round(stamp * 1e9))


def detections(*objects, frame="map", stamp=1.0):
    return detections_message(objects, frame, round(stamp * 1e9))


def text(data):
    return typestore().types[STRING](data)


def shift(child, x, stamp=1.0, parent="map"):
    """Return a TFMessage that puts `child`'s origin at `x` in `parent`."""

    def new(name, *values):
        return typestore().types[f"geometry_msgs/msg/{name}"](*values)

    move = new("Transform", new("Vector3", x, 0.0, 0.0), new("Quaternion", 0.0, 0.0, 0.0, 1.0))
    header = detections(frame=parent, stamp=stamp).header
    return typestore().types[TRANSFORMS]([new("TransformStamped", header, child, move)])


def record(path, recording, storage="mcap", compression="none"):
    """Write the recording and return the bag's path, which for ROS 1 has '.bag' added."""
    if storage == "ros1":
        writer = rosbag1.Writer(path := path.with_suffix(".bag"))
    else:
        writer = rosbag2.Writer(path, version=9, storage_plugin=rosbag2.StoragePlugin[storage.upper()])
        writer.set_compression(rosbag2.CompressionMode[compression.upper()], rosbag2.CompressionFormat.ZSTD)
    connections = {}
    with writer:
        for seconds, topic, message in recording:
            kind = message.__msgtype__
            if topic not in connections:
                store = _ros1_types() if storage == "ros1" else typestore()
                connections[topic] = writer.add_connection(topic, kind, typestore=store)
            data = typestore().serialize_cdr(message, kind)
            if storage == "ros1":
                data = typestore().cdr_to_ros1(data, kind)
            writer.write(connections[topic], round(seconds * 1e9), data)
    return path


@cache
def _ros1_types():
    store = get_typestore(Stores.ROS1_NOETIC)
    store.register({name: fields for name, fields in typestore().fielddefs.items() if name not in store.fielddefs})
    return store


def patrol():
    """A robot drives along x at 1 m/s, sees a chair, sees it again elsewhere, and then a sofa whose transform is late.

    In the map, the chair is at x = 3 for the first command and at 7 for the rest; the sofa is at 8.5.
    """
    odometry = [(time, "/tf", shift("base", float(time), time)) for time in (1, 2, 3, 4, 5, 6, 7)]
    others = [
        (0.5, "/tf_static", shift("camera", 0.5, parent="base")),
        (0.6, "/robot_description", text("<robot/>")),
        (0.7, "/rtabmap/cloud_map", points()),
        (2.1, "/detector/boxes", detections(thing(5, "chair", 1.0), frame="camera", stamp=1.5)),
        (3.1, "/robot/command", text("the chair")),
        (3.2, "/robot/truth", detections(thing(5, "chair", 0.0), frame="base", stamp=3.0)),
        (4.1, "/detector/boxes", detections(thing(5, "chair", 2.5), frame="camera", stamp=4.0)),
        (5.1, "/robot/command", text("that chair")),
        (6.6, "/detector/boxes", detections(thing(9, "sofa", 1.5), frame="camera", stamp=6.5)),
        (6.7, "/robot/command", text("the sofa")),
        (6.8, "/detector/boxes", detections(thing(9, "sofa", -9.0))),
    ]
    return sorted(odometry + others, key=lambda entry: entry[0])
