"""Time geometric mode with the re-ranker and without it, in one run. The goal is at most three times as long.

Only the commands that the re-ranker takes count. "Scoring" leaves out the question and the place to stand.
"""

import statistics
import time

from geometric import COMMANDS, detected, scattered

from ground3d import Grounder

MORE_COMMANDS = ["this is a brown chair. it is left of a desk, and near the window.", "the tall lamp behind the couch"]


def milliseconds(grounder, scene, text):
    """Return the least time of a few calls, in all and for scoring alone."""
    times = []
    for _ in range(5):
        start = time.perf_counter()
        answer = grounder.ground(scene, text)
        times.append((1000 * (time.perf_counter() - start), 1000 * answer.timings["geometry"]))
    return min(times)


def main():
    for count in (100, 10_000):
        for labels in ("exact", "noisy"):
            scene = detected(scattered(count)) if labels == "noisy" else scattered(count)
            grounders = [Grounder(labels=labels, rerank=rerank) for rerank in (False, True)]
            texts = [
                text
                for text in COMMANDS + MORE_COMMANDS
                if len({grounder.ground(scene, text).candidates for grounder in grounders}) > 1
            ]
            times = [[milliseconds(grounder, scene, text) for grounder in grounders] for text in texts]
            print(f"{count} objects, {labels} labels, {len(texts)} commands")
            for part, name in enumerate(("in all", "scoring")):
                without, with_it = (statistics.mean(pair[side][part] for pair in times) for side in (0, 1))
                worst = max(pair[1][part] / pair[0][part] for pair in times)
                ratio = f"{with_it / without:.2f} times, at worst {worst:.2f}"
                print(f"  {name:8}{without:6.1f} ms, {with_it:6.1f} with it: {ratio}")


if __name__ == "__main__":
    main()
