"""Compare the CPU time of a command with that in another checkout, on the same queries, in alternating turns."""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from time import process_time

ORDER = "put the cup on the desk by the door"  # it has two readings, between which the room must choose
REPEATS = 50
GOALS = {"a query": 0.7, ORDER: 0.5}  # the most that each may take of its time in release f49bed8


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


def seconds_for_the_order():
    from ground3d import Grounder
    from ground3d.demo.room import load_room

    room, grounder = load_room(), Grounder()
    grounder.ground(room, ORDER)
    start = process_time()
    for spaces in range(1, REPEATS + 1):
        grounder.ground(room, ORDER + " " * spaces)  # a new text each time, so that it is read anew
    return (process_time() - start) / REPEATS


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("queries", type=Path)
    parser.add_argument("tables", type=Path)
    parser.add_argument("other", type=Path, nargs="?", help="The other checkout's src. Without it, time this one once.")
    parser.add_argument("--rounds", type=int, default=5, help="Turns for each checkout. Its fastest counts.")
    options = parser.parse_args()
    if not options.other:
        print(json.dumps({"a query": seconds_a_query(options.queries, options.tables), ORDER: seconds_for_the_order()}))
        return

    def measure(source):
        command = [sys.executable, __file__, options.queries, options.tables]
        return json.loads(subprocess.check_output(command, env=os.environ | {"PYTHONPATH": str(source)}))

    rounds = [(measure(Path(__file__).parents[1] / "src"), measure(options.other)) for _ in range(options.rounds)]
    for name, goal in GOALS.items():
        ours, theirs = (min(turn[name] for turn in turns) for turns in zip(*rounds, strict=True))
        ratio = f"{ours / theirs:.2f} times (goal: at most {goal})"
        print(f"{name}: {1000 * ours:.2f} ms, against {1000 * theirs:.2f}: {ratio}.")


if __name__ == "__main__":
    main()
