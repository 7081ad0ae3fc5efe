"""Builds the rclpy messages that a depth camera sends."""

import os
from array import array
from contextlib import suppress

import numpy as np
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import CameraInfo, Image
from support.ros_client import header, tf_message


def image_message(pixels, encoding, padding=0):
    rows = np.pad(pixels.reshape(len(pixels), -1).view(np.uint8), ((0, 0), (0, padding)), constant_values=77)
    height, width = pixels.shape[:2]
    return Image(height=height, width=width, encoding=encoding, step=rows.shape[1], data=array("B", rows.tobytes()))


def frame_messages(frame):
    """Return the messages, by topic, of an RgbdFrame whose colour and depth have one field of view."""
    camera, head = frame.color_camera, header("camera", frame.stamp)
    pose, intrinsic = np.linalg.inv(camera.world_to_camera), camera.intrinsic.astype(float).ravel()
    color, depth = image_message(frame.color, "rgb8"), image_message(frame.depth, "32FC1")
    color.header = depth.header = head
    return {
        "tf": tf_message("camera", pose[:3, 3], Rotation.from_matrix(pose[:3, :3]).as_quat(), stamp=frame.stamp),
        "camera_info": CameraInfo(header=head, width=camera.width, height=camera.height, k=intrinsic),
        "color": color,
        "depth": depth,
    }


def publish_frame(client, frame):
    for topic, message in frame_messages(frame).items():
        client.publish(topic, message)


def detection_process(client, other_than=None):
    status = client.health("detection", lambda status: status.values["pid"] not in ("", str(other_than)))
    return int(status.values["pid"])


def object_count(client, process):
    with suppress(PermissionError):  # at its own low priority, it would get no time on a busy machine
        os.setpriority(os.PRIO_PROCESS, process, os.getpriority(os.PRIO_PROCESS, 0))
    return int(client.health("scene").values["objects"])
