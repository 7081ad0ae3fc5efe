"""Compare the CPU time of a command with that in another checkout, on the same queries, in alternating turns."""

import argparse
import os
import subprocess
import sys
from pathlib import Path
from time import process_time

ROUNDS = 5


def seconds_a_query(queries, tables):
    from ground3d import Grounder, Scene
    from ground3d.evaluation.queries import read_queries

    sample, grounder = read_queries(queries)[::4], Grounder()
    rooms = {name: Scene.load(objects=tables / f"{name}.json") for name in {query.room for query in sample}}
    for room in rooms.values():
        grounder.ground(room, "the chair in the corner")
    start = process_time()
    for query in sample:
        grounder.ground(rooms[query.room], query.text)
    return (process_time() - start) / len(sample)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("queries", type=Path)
    parser.add_argument("tables", type=Path)
    parser.add_argument("other", type=Path, nargs="?", help="The other checkout's src. Without it, time this one once.")
    options = parser.parse_args()
    if not options.other:
        print(seconds_a_query(options.queries, options.tables))
        return

    def measure(source):
        command = [sys.executable, __file__, options.queries, options.tables]
        return float(subprocess.check_output(command, env=os.environ | {"PYTHONPATH": str(source)}))

    rounds = [(measure(Path(__file__).parents[1] / "src"), measure(options.other)) for _ in range(ROUNDS)]
    ours, theirs = map(min, zip(*rounds, strict=True))
    print(f"{1000 * ours:.2f} ms a query, against {1000 * theirs:.2f}: {ours / theirs:.2f} times (goal: at most 1.3).")


if __name__ == "__main__":
    main()
