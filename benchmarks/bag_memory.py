"""Measures peak memory and time of `ground3d eval`, and of rosbags alone, on a bag and on one ten times as long."""

import argparse
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np

from ground3d.io.bag_files import bag_files

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.bags import FORMATS, detections, points, record, shift, text, thing

GOAL = 1.15  # the long bag's peak over the short one's
TF_RATE = 50
# getrusage would count this process's own peak, which a child inherits.
REPORT_PEAK = """
import atexit, re, sys
atexit.register(lambda: print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]))
"""
EVAL = "from ground3d.cli.app import main; main()"
READ = """
from pathlib import Path
from rosbags.highlevel import AnyReader
with AnyReader([Path(sys.argv[1])]) as bag:
    for connection, _, data in bag.messages():
        bag.deserialize(data, connection.msgtype)
"""


def recording(seconds):
    """Yield transforms at 50 Hz, a map of 100,000 points and 10 detections each second, and a command each tenth."""
    room = points(np.random.default_rng(0).uniform(0, (10, 10, 3), (100_000, 3)))
    for tick in range(TF_RATE, (seconds + 1) * TF_RATE):
        time = tick / TF_RATE
        yield time, "/tf", shift("base", time % 5, time)
        if tick % TF_RATE == 0:
            seen = [thing(n, ("chair", "table")[n % 2], n - time % 5, 2.0) for n in range(10)]
            yield time, "/points", room
            yield time, "/objects", detections(*seen, frame="base", stamp=time)
        if tick % (10 * TF_RATE) == 1:
            yield time, "/command", text("the chair between the tables")


def measure(program, *arguments):
    start = perf_counter()
    done = subprocess.run([sys.executable, "-c", REPORT_PEAK + program, *arguments], capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return int(done.stdout.split()[-1]) / 1024, perf_counter() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=60, help="length of the short bag")
    short = parser.parse_args().seconds
    print("storage  seconds  bag MiB  eval MiB  eval s  rosbags MiB  rosbags s")
    growths = []
    for storage in FORMATS:
        peaks = []
        for seconds in (short, 10 * short):
            with TemporaryDirectory() as folder:
                bag = record(Path(folder, "run"), recording(seconds), storage)
                size = sum(file.stat().st_size for file in bag_files(bag)) / 2**20
                ours = measure(EVAL, "eval", "--queries", bag, "--out", Path(folder, "out"))
                theirs = measure(READ, bag)
            print("{:8} {:7} {:8.0f} {:9.0f} {:7.1f} {:12.0f} {:10.1f}".format(storage, seconds, size, *ours, *theirs))
            peaks.append(ours[0])
        growths.append(peaks[1] / peaks[0])
    print(f"Ten times the bag takes at most {max(growths):.2f} times the memory; the goal is under {GOAL}.")
    return max(growths) >= GOAL


if __name__ == "__main__":
    sys.exit(main())
