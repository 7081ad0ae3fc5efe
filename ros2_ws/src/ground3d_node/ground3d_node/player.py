"""Plays a bag's clouds, detections, transforms and commands into a running node, and prints its answers."""

import sys
from argparse import ArgumentParser
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import monotonic

import rclpy
from ground3d_msgs.msg import Grounding
from pydantic import Field
from rclpy.duration import Duration
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions
from rclpy.utilities import remove_ros_args
from sensor_msgs.msg import PointCloud2
from std_msgs.msg import String
from tf2_msgs.msg import TFMessage
from vision_msgs.msg import Detection3DArray

from ground3d.cli.output import printable
from ground3d.errors import Ground3dError, InputError
from ground3d.io.bag import Bag, Record, open_bag
from ground3d.io.bag_topics import Part, missing
from ground3d.scene.bag_replay import Replay
from ground3d.settings import BagSettings
from ground3d_node.parameters import declare

# Each part's type, its topic, and how many messages may be on their way.
_OUTPUTS: dict[Part, tuple[type, str, int]] = {
    "points": (PointCloud2, "points", 4),
    "objects": (Detection3DArray, "objects", 100),
    "command": (String, "command", 1),
    "tf": (TFMessage, "/tf", 100),
    "tf_static": (TFMessage, "/tf_static", 100),
}


class PlayerSettings(BagSettings):
    rate: float = Field(1.0, gt=0, description="How many times faster than it was recorded the bag is played.")
    patience: float = Field(120.0, gt=0, le=86_400, description="Seconds to wait for the node, and for each answer.")


class Player:
    """It pauses at each command until the answer is back, so at any rate the node's scene is the one recorded."""

    def __init__(self, node: Node) -> None:
        self._node, self._settings = node, declare(node, PlayerSettings)
        self._publishers = {part: node.create_publisher(*output) for part, output in _OUTPUTS.items()}
        self._results: list[Grounding] = []
        self._listener = node.create_subscription(Grounding, "ground3d/result", lambda m: self._results.append(m), 100)

    def play(self, bag: Bag) -> None:
        # A replay puts a late transform ahead of the messages that need it, so no pause keeps it from them.
        replay = Replay(bag, self._settings, ("points", "objects", "command"), table=None)
        if not replay.topics.keys() & {"points", "objects", "command"}:
            raise missing(bag, "command")
        self._wait_for(self._is_heard, f"No node publishes {self._listener.topic_name} and hears this player")
        zero = None  # the monotonic time at which the recorder's clock would have read 0
        for part, record in replay:
            due = record.time / self._settings.rate
            zero = monotonic() - due if zero is None else zero
            while (early := zero + due - monotonic()) > 0:
                rclpy.spin_once(self._node, timeout_sec=min(early, 0.1))
            if part == "command":
                self._ask(record)
                zero = monotonic() - due
            else:
                self._publishers[part].publish(bytes(record.cdr))
        self._flush()

    def _is_heard(self) -> bool:
        publishers = self._publishers.values()
        return bool(self._listener.get_publisher_count()) and all(each.get_subscription_count() for each in publishers)

    def _ask(self, record: Record) -> None:
        text = record.message.data
        self._flush()
        self._results.clear()
        self._publishers["command"].publish(bytes(record.cdr))
        self._wait_for(lambda: any(each.command == text for each in self._results), f"No answer to {text!r} came")
        result = next(each for each in self._results if each.command == text)
        print(printable(f"{text!r}: {result.explanation}"), flush=True)

    def _flush(self) -> None:
        """Topics don't keep order among themselves: a short command would overtake a large cloud."""
        for publisher in self._publishers.values():
            self._wait_for(
                partial(publisher.wait_for_all_acked, Duration(seconds=0.1)), f"{publisher.topic_name} did not arrive"
            )

    def _wait_for(self, condition: Callable[[], bool], failure: str) -> None:
        deadline = monotonic() + self._settings.patience
        while not condition():
            if monotonic() > deadline:
                raise Ground3dError(f"{failure} within {self._settings.patience:g} s (parameter 'patience').")
            rclpy.spin_once(self._node, timeout_sec=0.05)


def main() -> int:
    parser = ArgumentParser(prog="play", description=__doc__, epilog="Parameters follow, as in: --ros-args -p rate:=10")
    parser.add_argument("bag", type=Path, help="a rosbag2 folder, or a .mcap, .db3 or .bag file")
    path = parser.parse_args(remove_ros_args()[1:]).bag
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    node = Node("ground3d_player", automatically_declare_parameters_from_overrides=True)
    try:
        with open_bag(path) as bag:
            Player(node).play(bag)
    except Ground3dError as error:
        print(f"play: {printable(str(error))}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        return 130
    finally:
        node.destroy_node()
        rclpy.shutdown()
    return 0
