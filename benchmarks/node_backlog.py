"""Times commands while 450 objects arrive at 30 Hz, and the scene is saved. The goal is 0.3 s for each.

The goal is for commands that come one at a time. Ten a second are timed too, which takes most of a core.

make ros CMD="scripts/confine.sh python benchmarks/node_backlog.py"
"""

import argparse
import sys
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic

import numpy as np
from ground3d_msgs.msg import Grounding
from node_load import check_none_lost, print_times, report_checks, send_commands
from rclpy.serialization import serialize_message
from vision_msgs.msg import Detection3DArray

from ground3d.world.objects import SceneObject

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.ros_client import RosClient, detections_message

GOAL_MS, JITTER = 300, 0.02
COMMANDS = ("go to the sofa", "the chair next to the sofa", "where is the sofa?")


def sighting(count, rng):
    """Return a sofa among rows of chairs, each seen a little off its place."""
    centers = [(number % 30, number // 30, 0.4) for number in range(count)] + rng.uniform(-JITTER, JITTER, (count, 3))
    return [
        SceneObject(id=number, detected_label="chair" if number else "sofa", center=tuple(center), size=(0.5, 0.5, 0.8))
        for number, center in enumerate(centers)
    ]


def milliseconds_to_answer(client, command, rng):
    client.pause(rng.uniform(0.05, 0.25))  # so that commands meet each phase of the node's work
    start = monotonic()
    if not client.ask(command).decided_by:
        return np.inf
    return 1000 * (monotonic() - start)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--objects", type=int, default=450)
    parser.add_argument("--rate", type=float, default=30, help="messages a second")
    parser.add_argument("--commands", type=int, default=100)
    options = parser.parse_args()
    rng = np.random.default_rng(0)
    messages = cycle([serialize_message(detections_message(sighting(options.objects, rng))) for _ in range(10)])
    commands = [COMMANDS[number % len(COMMANDS)] for number in range(options.commands)]

    with TemporaryDirectory() as folder, RosClient(scene_file=Path(folder, "room.scene")) as client:
        client.start()
        publisher = client.publisher(Detection3DArray, "objects")
        publisher.publish(next(messages))
        client.wait_for(lambda: client.ask(COMMANDS[0]).candidates)
        quiet = [milliseconds_to_answer(client, command, rng) for command in commands[:20]]

        sent = []
        client.node.create_timer(1 / options.rate, lambda: sent.append(publisher.publish(next(messages))))
        start = monotonic()
        client.pause(5)
        times = [milliseconds_to_answer(client, command, rng) for command in commands]
        rate = len(sent) / (monotonic() - start)

        start = monotonic()
        client.publish_objects([replace(sighting(1, rng)[0], id=10**6, detected_label="piano", center=(-5, 0, 0.4))])
        client.wait_for(lambda: client.pause(0.1) or client.ask("the piano").outcome == Grounding.FOUND)
        delay = monotonic() - start
        rapid, extra = send_commands(client, commands)

    rapid_times = [each.milliseconds for each in rapid]
    print_times({"no detections": quiet, f"detections at {rate:.0f} Hz": times, "and commands at 10 Hz": rapid_times})
    print(f"An object that was published once was found after {delay:.1f} s.")
    goal = {f"Each is answered within {GOAL_MS} ms: the slowest took {max(times):.0f}": max(times) <= GOAL_MS}
    report_checks(goal | check_none_lost(rapid, extra))


if __name__ == "__main__":
    main()
