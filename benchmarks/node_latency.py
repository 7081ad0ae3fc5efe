"""Times a geometric command through the node, beside a bare rclpy echo in the same run. The goal is under 100 ms.

make ros CMD="scripts/confine.sh python benchmarks/node_latency.py DATA"
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path
from time import perf_counter

import numpy as np
from node_load import check_latency, print_times, report_checks
from std_msgs.msg import String

from ground3d import Scene

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.ros_client import RosClient

SCAN = "scene0011_00"
GOAL_MS = 100
ECHO = """
import sys, rclpy
from std_msgs.msg import String
rclpy.init()
node = rclpy.create_node("echo", namespace=sys.argv[1])
node.create_subscription(String, "ping", node.create_publisher(String, "pong", 10).publish, 10)
rclpy.spin(node)
"""


def milliseconds(action, *arguments):
    start = perf_counter()
    action(*arguments)
    return 1000 * (perf_counter() - start)


def measure(client, commands):
    """Time each command through the node and then through the echo, so that both meet the same load."""
    pongs = []
    subscription = client.node.create_subscription(String, "pong", pongs.append, 10)
    ping = client.publisher(String, "ping")
    client.wait_for(subscription.get_publisher_count)
    client.pause(1)

    def echo(command):
        pongs.clear()
        ping.publish(String(data=command))
        client.wait_for(lambda: pongs)

    return np.array([(milliseconds(client.ask, command), milliseconds(echo, command)) for command in commands]).T


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of evaluation data")
    parser.add_argument("--views", action="store_true", help="subscribe to ~/view, so that the node also draws")
    options = parser.parse_args()
    queries = json.loads((options.data / "queries/scanrefer_tune.json").read_text())
    commands = [query["description"] for query in queries if query["scene_id"] == SCAN]
    scene = Scene.load(cloud=options.data / f"scans/{SCAN}.ply")

    with RosClient(objects_file=(options.data / f"objects/truth/{SCAN}.json").resolve()) as client:
        client.start(views=options.views)
        client.publish_cloud(scene.cloud)
        with subprocess.Popen([sys.executable, "-c", ECHO, client.namespace]) as echo:
            try:
                node_ms, echo_ms = measure(client, commands)
                again = np.median([milliseconds(client.ask, commands[0]) for _ in range(5)])
            finally:
                echo.kill()
        results = client.results[: len(commands)]
    if not all(result.decided_by == "geometry" for result in results):
        sys.exit("Some commands were refused, so the times mean nothing.")
    node_side_ms = [1000 * each.seconds for result in results for each in result.timings if each.stage == "total"]

    print(f"{SCAN}: {len(scene.cloud):,} points, {len(node_ms)} different ScanRefer sentences")
    print_times({"through the node": node_ms, "of which in the node": node_side_ms, "bare echo": echo_ms})
    print(f"The node's median is {np.median(node_ms) / np.median(echo_ms):.1f} times the echo's.")
    first = node_ms[0]
    description = f"The first command takes at most 1.5 times as long as when repeated: {first:.1f} ms and {again:.1f}"
    report_checks(check_latency(GOAL_MS, node_ms) | {description: first <= 1.5 * again})


if __name__ == "__main__":
    main()
