"""Compare the CPU time of a message of 450 detections with that in another checkout, in alternating turns.

A message is timed from when it has been deserialised until the scene holds it. Its boxes have 2 cm of jitter.
One detector keeps its ids, and the other numbers each message's boxes afresh.
"""

import argparse
import os
import pickle
import subprocess
import sys
from pathlib import Path
from time import process_time

import numpy as np

OBJECTS, MESSAGES, ROUNDS = 450, 20, 3
LABELS = ("chair", "table", "cup", "lamp", "box", "plant", "monitor", "door", "sofa", "shelf")
DETECTORS = ("tracking", "renumbering")


def messages(detector):
    """Yield serialised vision_msgs/Detection3DArray messages."""
    from ground3d.io.bag import DETECTIONS, typestore
    from ground3d.io.bag_export import detections_message
    from ground3d.world.objects import SceneObject

    rng = np.random.default_rng(0)
    centers = np.array([(1.5 * (row % 25), 1.5 * (row // 25), 0.5) for row in range(OBJECTS)])
    sizes, yaws = rng.uniform(0.1, 1, (OBJECTS, 3)), rng.uniform(-3, 3, OBJECTS)
    labels = rng.choice(LABELS, OBJECTS).tolist()
    for _ in range(MESSAGES + 1):
        rows = range(OBJECTS) if detector == "tracking" else rng.permutation(OBJECTS)
        objects = [
            SceneObject(
                id=number,
                detected_label=labels[row],
                scores=((labels[row], 0.9),),
                center=tuple(centers[row] + rng.normal(0, 0.02, 3)),
                size=tuple(sizes[row]),
                yaw=yaws[row],
            )
            for number, row in enumerate(rows)
        ]
        yield bytes(typestore().serialize_cdr(detections_message(objects, "map", 0), DETECTIONS))


def seconds_a_message(serialised):
    from ground3d.integration.live_scene import LiveScene
    from ground3d.io.bag import DETECTIONS, typestore
    from ground3d.settings import SceneSettings

    builder = LiveScene("map", "", SceneSettings(), {}).builder
    first, *others = (typestore().deserialize_cdr(data, DETECTIONS) for data in serialised)
    builder.add_detections(first)
    start = process_time()
    for message in others:
        builder.add_detections(message)
    seconds = process_time() - start
    if len(builder.scene.objects) != OBJECTS:
        print(f"It lists {len(builder.scene.objects)} objects, not {OBJECTS}.", file=sys.stderr)
    return seconds / len(others)


def main():
    if sys.argv[1:] == ["--child"]:  # it times the messages that it is sent
        print(*map(seconds_a_message, pickle.load(sys.stdin.buffer)))
        return
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="The other checkout's src.")
    options = parser.parse_args()
    sent = pickle.dumps([list(messages(detector)) for detector in DETECTORS])

    def measure(source):
        environment = os.environ | {"PYTHONPATH": str(source)}
        output = subprocess.check_output([sys.executable, __file__, "--child"], input=sent, env=environment)
        return [float(seconds) for seconds in output.split()]

    rounds = [(measure(Path(__file__).parents[1] / "src"), measure(options.other)) for _ in range(ROUNDS)]
    for detector, ours, theirs in zip(DETECTORS, *np.min(rounds, axis=0), strict=True):
        print(f"{detector}: {1000 * ours:.1f} ms a message, against {1000 * theirs:.1f}: {ours / theirs:.2f} times")
    print("Goal: at most 0.33.")


if __name__ == "__main__":
    main()
