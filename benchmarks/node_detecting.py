"""Times commands at 10 Hz while the node runs DETR on real frames, and while that process is killed, for two minutes.

.venv/bin/hf download facebook/detr-resnet-50 --include '*.json' --include '*.safetensors'
make ros CMD="scripts/confine.sh env HF_HUB_OFFLINE=1 python benchmarks/node_detecting.py DATA"
"""

import argparse
import json
import os
import signal
import sys
from dataclasses import replace
from itertools import count, cycle, islice
from pathlib import Path

import numpy as np
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from node_load import RATE_HZ, check_latency, check_none_lost, print_times, report_checks, send_commands

from ground3d.io.frames_folder import read_frames
from ground3d.settings import CLOSED_DETECTOR

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.ros_camera import frame_messages
from support.ros_client import RosClient

ROOM = "scene0378_00"
FRAME_SECONDS = 0.203  # out of step with the commands, to meet every phase


def stream_frames(client, frames):
    """Publish the frames in a loop, and return the timer that does it."""
    stream = (replace(frame, stamp=FRAME_SECONDS * index) for index, frame in zip(count(1), cycle(frames)))
    publishers = {topic: client.publisher(type(each), topic, 10) for topic, each in frame_messages(frames[0]).items()}

    def send():
        for topic, message in frame_messages(next(stream)).items():
            publishers[topic].publish(message)

    return client.node.create_timer(FRAME_SECONDS, send)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of evaluation data")
    parser.add_argument("--commands", type=int, default=600)
    options = parser.parse_args()
    queries = json.loads((options.data / "queries/scanrefer_tune.json").read_text())
    sentences = [query["description"] for query in queries if query["scene_id"] == ROOM]
    states = []

    def record_status(array):
        (status,) = (each for each in array.status if each.name.endswith("detection"))
        states.append({each.key: each.value for each in status.values} | {"level": status.level})

    def kill():
        killer.cancel()
        os.kill(int(first), signal.SIGKILL)

    with RosClient(detect=True, detector=CLOSED_DETECTOR, robot_frame="") as client:
        frames = list(read_frames(options.data / "frames" / ROOM))
        camera = stream_frames(client.start(), frames)
        client.pause(len(frames) * FRAME_SECONDS)
        camera.cancel()
        client.wait_for(lambda: client.health("scene").values["objects"] != "0", timeout=600)
        first = client.health("detection").values["pid"]
        client.node.create_subscription(DiagnosticArray, "diagnostics", record_status, 10)
        killer = client.node.create_timer(options.commands / RATE_HZ / 2, kill)
        camera.reset()
        exchanges, extra = send_commands(client, islice(cycle(sentences), options.commands))
        camera.cancel()
        busy = [state["busy"] == "True" for state in states]
        client.wait_for(lambda: states[-1]["level"] == DiagnosticStatus.OK, timeout=300)
        scene = client.health("scene").message

    times = [each.milliseconds for each in exchanges]
    print(f"{ROOM}, with {len(sentences)} ScanRefer sentences: {scene}")
    print_times({"before the kill": times[: len(times) // 2], "after it": times[len(times) // 2 :]})
    report_checks(
        {f"Detection was at work throughout: in {sum(busy)} of {len(busy)} reports": np.mean(busy) >= 0.9}
        | check_latency(150, times)
        | check_none_lost(exchanges, extra)
        | {"A new process took over and detected a frame": states[-1]["pid"] not in ("", first)}
    )


if __name__ == "__main__":
    main()
