"""Time geometric mode as rooms grow, beside the least that any grounder does: a fuzzy match of every label.

    python benchmarks/geometric.py

The rooms are furniture placed at random. "First" includes all that is worked out once for a table. "Question" is the
median time to word the question of an ambiguous answer.
"""

import resource
import statistics
import sys
import time
from dataclasses import replace
from pathlib import Path

from rapidfuzz import fuzz

from ground3d import Grounder
from ground3d.world.objects import ObjectTable

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.rooms import scattered

COMMANDS = [
    "the chair left of the desk",
    "bring me the red cup",
    "the lamp on the table near the window",
    "facing the door, the second chair from the right",
    "the plant between the couch and the desk",
    "the box farthest from the trash can",
    "the largest table in the corner",
    "the one by the window",
]
LONG_COMMANDS = [
    ("the chair " + "left of the red desk, between the lamp and the table, not by the door, " * 30)[:2000],
    " ".join(f"w{number * 7919:x}rd" for number in range(400))[:2000],
    ("a chair. " * 250)[:2000],
]


def milliseconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return 1000 * (time.perf_counter() - start)


def match_labels(scene, text):
    return max(scene.objects, key=lambda item: fuzz.partial_ratio(item.label, text))


def detected(scene):
    """Return the scene as a detector would report it, with two runners-up for each label."""
    runners_up = (("cabinet", 0.2), ("box", 0.1))
    scored = (replace(item, scores=((item.label, 0.7), *runners_up)) for item in scene.objects)
    return replace(scene, objects=ObjectTable(scored))


def main():
    columns = ("objects", "labels", "first", "median", "slowest", "question", "2,000 chars", "/ match", "peak")
    print("".join(f"{name:>12}" for name in columns))
    for count in (100, 1000, 10_000):
        for labels in ("exact", "noisy"):
            grounder, scene = Grounder(labels=labels), scattered(count)
            scene = detected(scene) if labels == "noisy" else scene
            grounder.warm_up()
            times = [milliseconds(grounder.ground, scene, text) for text in COMMANDS * 5]
            long = max(milliseconds(grounder.ground, scene, text) for text in LONG_COMMANDS)
            ambiguous = [answer for text in COMMANDS if (answer := grounder.ground(scene, text)).status == "ambiguous"]
            question = statistics.median(1000 * answer.timings["question"] for answer in ambiguous)
            baseline = statistics.median(milliseconds(match_labels, scene, text) for text in COMMANDS)
            median, peak = statistics.median(times), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
            figures = "".join(f"{value:9.1f} ms" for value in (times[0], median, max(times[1:]), question, long))
            print(f"{count:12}{labels:>12}{figures}{median / baseline:12.1f}{peak:9.0f} MB")


if __name__ == "__main__":
    main()
