"""Times commands at 10 Hz while the node detects in real frames with its default models, and while that is killed.

The camera shows a few frames, and commands run from the first object to the end of the room's first search. Then the
camera streams. Each sentence is said once and waited for, since its words may need a new text embedding. Then commands
run again, and the detection process is killed halfway. `ground3d detect` on any frames fetches the models:

make ros CMD="scripts/confine.sh env HF_HUB_OFFLINE=1 python benchmarks/node_detecting.py DATA"
"""

import argparse
import json
import os
import signal
import sys
from dataclasses import replace
from itertools import count, cycle, islice, takewhile
from pathlib import Path
from time import monotonic

import numpy as np
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from node_load import RATE_HZ, check_latency, check_none_lost, print_times, report_checks, send_commands

from ground3d.io.frames_folder import read_frames

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.ros_camera import frame_messages
from support.ros_client import RosClient

ROOM = "scene0378_00"
FRAME_SECONDS = 0.203  # out of step with the commands, to meet every phase


def stream_frames(client, frames, stamps):
    """Publish the frames, each with the next of `stamps`, and return the timer that does it."""
    messages = (frame_messages(replace(frame, stamp=stamp)) for frame, stamp in zip(frames, stamps, strict=False))

    def send():
        for topic, message in next(messages, {}).items():
            client.publisher(type(message), topic).publish(message)

    return client.node.create_timer(FRAME_SECONDS, send)


def time_one(client, command):
    start = monotonic()
    client.ask(command)
    return 1000 * (monotonic() - start)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of evaluation data")
    parser.add_argument("--frames", type=int, default=6, help="before the first search")
    parser.add_argument("--commands", type=int, default=600, help="after the first search")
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

    def awaits_search(_):
        return states[-1]["searches"] == "0" and states[-1]["level"] == DiagnosticStatus.OK

    frames, stamps = list(read_frames(options.data / "frames" / ROOM)), count(FRAME_SECONDS, FRAME_SECONDS)
    commands = cycle(sentences)
    with RosClient(detect=True, robot_frame="") as client:
        client.start()
        for topic, message in frame_messages(frames[0]).items():
            client.publisher(type(message), topic, 10)
        camera = stream_frames(client, frames[: options.frames], stamps)
        client.wait_for(lambda: client.health("scene").values["objects"] != "0", timeout=600)
        camera.cancel()
        client.node.create_subscription(DiagnosticArray, "diagnostics", record_status, 10)
        first = client.wait_for(lambda: states)[0]["pid"]
        early, early_extra = send_commands(client, takewhile(awaits_search, commands))

        camera = stream_frames(client, cycle(frames), stamps)
        first_said = [time_one(client, sentence) for sentence in sentences]
        killer = client.node.create_timer(options.commands / RATE_HZ / 2, kill)
        late, late_extra = send_commands(client, islice(commands, options.commands))
        camera.cancel()
        busy = [state["busy"] == "True" for state in states]
        client.wait_for(lambda: states[-1]["level"] == DiagnosticStatus.OK, timeout=300)
        scene = client.health("scene").message

    before, after = ([each.milliseconds for each in exchanges] for exchanges in (early, late))
    half = len(after) // 2
    print(f"{ROOM}, with {len(sentences)} ScanRefer sentences: {scene}")
    print_times(
        {
            "until the first search": before,
            "each sentence once": first_said,
            "from then to the kill": after[:half],
            "after it": after[half:],
        }
    )
    phases = [("Until the search", 150, before), ("Of new sentences", 300, first_said), ("After them", 150, after)]
    report_checks(
        {f"Detection was at work throughout: in {sum(busy)} of {len(busy)} reports": np.mean(busy) >= 0.9}
        | {"The room was searched": states[-1]["searches"] != "0"}
        | {
            f"{when}, {description}": holds
            for when, goal, times in phases
            for description, holds in check_latency(goal, times).items()
        }
        | check_none_lost(early + late, early_extra + late_extra)
        | {"A new process took over and detected a frame": states[-1]["pid"] not in ("", first)}
    )


if __name__ == "__main__":
    main()
