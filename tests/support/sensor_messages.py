"""Makes plain objects with the fields of ROS messages, which is all that the decoders need."""

from types import SimpleNamespace as Fields

import numpy as np

from ground3d.geometry.cloud import Cloud
from ground3d.io.point_cloud2 import pack_cloud

NO_ROTATION = (0, 0, 0, 1)


def header(frame="map", time=0.0):
    return Fields(frame_id=frame, stamp=Fields(sec=int(time), nanosec=round(time % 1 * 1e9)))


def _named(values):
    return Fields(**dict(zip("xyzw", values, strict=False)))


def cloud_message(xyz, frame="map", time=0.0):
    return Fields(header=header(frame, time), **vars(pack_cloud(Cloud(np.array(xyz, np.float32).reshape(-1, 3)))))


def detection(label="chair", center=(0, 0, 0), size=(0.5, 0.5, 1), id="", rotation=NO_ROTATION, scores=None):
    scores = [(label, 1.0)] if scores is None else scores
    unset = Fields(pose=Fields(position=_named((0, 0, 0))))
    return Fields(
        header=header(""),
        id=id,
        results=[Fields(hypothesis=Fields(class_id=name, score=score), pose=unset) for name, score in scores],
        bbox=Fields(center=Fields(position=_named(center), orientation=_named(rotation)), size=_named(size)),
    )


def detections_message(*detections, frame="map", time=0.0):
    return Fields(header=header(frame, time), detections=list(detections))


def tf_message(parent, child, translation=(0, 0, 0), rotation=NO_ROTATION, time=0.0):
    transform = Fields(translation=_named(translation), rotation=_named(rotation))
    return Fields(transforms=[Fields(header=header(parent, time), child_frame_id=child, transform=transform)])


def grid_message(values, resolution=0.05, shape=None):
    """Make a nav_msgs/OccupancyGrid of (rows, columns) values. Its header may claim another `shape`."""
    height, width = shape or values.shape
    origin = Fields(position=_named((0, 0, 0)), orientation=_named(NO_ROTATION))
    info = Fields(width=width, height=height, resolution=resolution, origin=origin)
    return Fields(header=header(), info=info, data=values.astype(np.int8).ravel())
