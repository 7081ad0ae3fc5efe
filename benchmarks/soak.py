"""Sends 5,000 commands at 10 Hz while 300,000-point scans arrive at 5 Hz. It takes 9 minutes.

make ros CMD="scripts/confine.sh python benchmarks/soak.py"

The room is simulated: blocks, a lidar that moves among three places, and a detector that reports twice a second.
Each report shifts every object by one small offset, so an answer that mixed two versions would show two offsets.
A crate comes and goes every 5 s. Nothing reports that it went: only the scans show it.
"""

import argparse
import os
import sys
from itertools import count, cycle, islice, pairwise
from pathlib import Path
from time import monotonic

import numpy as np
from ground3d_msgs.msg import Grounding
from node_load import RATE_HZ, check_latency, check_none_lost, print_times, report_checks, send_commands
from sensor_msgs.msg import PointCloud2
from tf2_msgs.msg import TFMessage
from vision_msgs.msg import Detection3DArray

from ground3d.geometry.cloud import Cloud
from ground3d.world.objects import SceneObject

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.ros_client import RosClient, cloud_message, detections_message, header, tf_message
from support.world import CHAIR, CUP, DESK, GREY, Block, scan_of

POINTS = 300_000
SCAN_SECONDS, REPORT_SECONDS, CHANGE_SECONDS = 0.199, 0.503, 5.03  # out of step with the commands, to meet every phase
LIDAR_POSITIONS = [(0.6, -0.6, 1.2), (0.9, -0.3, 1.2), (0.5, -1.0, 1.2)]
BLOCKS = [
    DESK,
    CUP,
    CHAIR.at(-1.0, 1.3),
    CHAIR.at(2.2, 2.2),
    CHAIR.at(-2.3, -0.2),
    Block("sofa", GREY, (-1.2, -2.4, 0.4), (2.0, 0.9, 0.8)),
    Block("table", GREY, (-1.2, -1.2, 0.2), (1.0, 0.6, 0.4)),
    Block("lamp", GREY, (-2.6, -2.4, 0.8), (0.3, 0.3, 1.6)),
    Block("lamp", GREY, (0.3, 2.6, 0.8), (0.3, 0.3, 1.6)),
    Block("bookshelf", GREY, (2.8, 0.5, 1.0), (0.35, 1.2, 2.0)),
    Block("crate", GREY, (1.9, -1.8, 0.3), (0.6, 0.6, 0.6)),
]
THE_CRATE = "the crate"
COMMANDS = [
    *(THE_CRATE, "the cup on the desk", "go to the chair closest to the desk"),
    *(THE_CRATE, "go to the chair", "the lamp next to the sofa"),
    *(THE_CRATE, "where is the table in front of the sofa?", "go to the nearest chair"),
]


class World:
    """Publishes the simulated scans and detections on timers, for as long as the client spins."""

    def __init__(self, client):
        self.changes = []  # when, and whether the crate is there from then on
        self.memory = []  # the node's, in MiB
        self.scans = self.reports = 0
        self._client, self._has_crate, self._offsets = client, True, (step % 40 / 2000 for step in count())
        self._clouds = {
            (position, has_crate): cloud_message(Cloud.from_finite(noisy(scan_of(blocks(has_crate), position, POINTS))))
            for position in LIDAR_POSITIONS
            for has_crate in (False, True)
        }
        self._tf, self._objects = client.publisher(TFMessage, "tf"), client.publisher(Detection3DArray, "objects")
        self._lidar = client.publisher(PointCloud2, "scan_points", qos=1)
        for seconds, action in ((SCAN_SECONDS, self._scan), (REPORT_SECONDS, self._report), (1.0, self._sample_memory)):
            client.node.create_timer(seconds, action)

    def change(self):
        self._has_crate = not self._has_crate
        self.changes.append((monotonic(), self._has_crate))

    def _scan(self):
        position, now = (
            LIDAR_POSITIONS[self.scans // 7 % len(LIDAR_POSITIONS)],
            self._client.node.get_clock().now().nanoseconds / 1e9,
        )
        self._tf.publish(tf_message("base_link", position, stamp=now))
        cloud = self._clouds[position, self._has_crate]
        cloud.header = header("base_link", now)
        self._lidar.publish(cloud)
        self.scans += 1

    def _report(self):
        offset = next(self._offsets)
        shifted = [block.at(block.center[0] + offset, block.center[1]) for block in blocks(self._has_crate)]
        seen = [SceneObject(id=i, detected_label=b.label, center=b.center, size=b.size) for i, b in enumerate(shifted)]
        self._objects.publish(detections_message(seen))
        self.reports += 1

    def _sample_memory(self):
        status = Path(f"/proc/{self._client.process.pid}/status").read_text()
        self.memory.append(int(status.split("VmRSS:")[1].split()[0]) / 1024)


def blocks(has_crate):
    return BLOCKS if has_crate else BLOCKS[:-1]


def noisy(points):
    return points + np.random.default_rng(0).normal(0, 0.005, points.shape)


def cpu_seconds(pid):
    user, system = Path(f"/proc/{pid}/stat").read_text().split()[13:15]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def mixed_versions(results):
    """Return how many scene versions show more than one offset, and how many there are."""
    offsets = {}
    for result in results:
        # The crate is left out, since it keeps its last offset from when it goes until a scan shows that.
        shown = [item for item in (*result.candidates, *result.anchors) if item.label != "crate"]
        shifts = {round(item.pose.position.x - BLOCKS[item.id].center[0], 6) for item in shown}
        offsets.setdefault(result.scene_version, set()).update(shifts)
    return sum(len(each) > 1 for each in offsets.values()), len(offsets)


def delays(changes, exchanges):
    """Yield the seconds from each change but the last to the answer from which all are right, up to the next change."""
    answers = [each for each in exchanges if each.result and each.result.command == THE_CRATE]
    for (start, has_crate), (end, _) in pairwise(changes):
        right_since = np.inf
        for each in (each for each in answers if start <= each.sent and each.received < end):
            is_right = each.result.outcome == (Grounding.FOUND if has_crate else Grounding.NOT_FOUND)
            right_since = min(right_since, each.received) if is_right else np.inf
        yield right_since - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--commands", type=int, default=5000, help="at least 200")
    total = max(parser.parse_args().commands, 200)
    with RosClient(mode="geometric", labels="exact") as client:
        world = World(client.start())
        client.wait_for(lambda: world.scans > 25)
        client.node.create_timer(CHANGE_SECONDS, world.change)
        version, sent, reports = client.ask(THE_CRATE).scene_version, world.scans, world.reports
        world.memory.clear()
        cpu = cpu_seconds(client.process.pid)
        exchanges, extra = send_commands(client, islice(cycle(COMMANDS), total))
        cpu = cpu_seconds(client.process.pid) - cpu
        taken = client.ask(THE_CRATE).scene_version - version - (world.reports - reports)
        sent, points = world.scans - sent, int(client.health("scene").values["points"])

    results = [each.result for each in exchanges if each.result]
    times, (mixed, versions) = [each.milliseconds for each in exchanges], mixed_versions(results)
    _, early, _, _, late = (np.median(part) for part in np.array_split(world.memory, 5))
    waits = list(delays(world.changes, exchanges))
    seconds = total / RATE_HZ
    print(f"Of {sent / seconds:.1f} scans a second, {taken / seconds:.1f} were taken. The scene has {points:,} points.")
    print(f"The node used {cpu / seconds:.2f} cores.")
    stages = {}
    for timing in (timing for result in results for timing in result.timings):
        stages.setdefault(f"  {timing.stage}, in the node", []).append(1000 * timing.seconds)
    print_times({"command to result": times, **stages})
    report_checks(
        check_none_lost(exchanges, extra)
        | {f"Memory is flat, to 5 %: {early:.0f} MiB in the second fifth, {late:.0f} in the last": late < 1.05 * early}
        | check_latency(150, times)
        | {f"A change reaches the answers within 2 s: {max(waits):.2f} s at most, of {len(waits)}": max(waits) < 2}
        | {f"No answer mixes two versions of the scene: {mixed} of {versions:,} versions were mixed": not mixed}
    )


if __name__ == "__main__":
    main()
