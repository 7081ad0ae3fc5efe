"""Measures the time and peak memory of `ground3d eval` in geometric mode, on a CSV of queries and on ten copies of it.

    python benchmarks/eval_scale.py nr3d_check.csv --objects DIR --truth DIR [--scans DIR]

Each figure is of the whole command, from its start to the written report. Exits with 1 where a goal is missed.
"""

import argparse
import json
import os
import sys
import tempfile
import time
from pathlib import Path

MAX_SECONDS, MAX_MIB, MAX_GROWTH = 60, 1024, 1.25


def measure(arguments, out):
    command = [sys.executable, "-m", "ground3d", "eval", *arguments, "--mode", "geometric", "--out", str(out)]
    quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(sys.executable, command, os.environ, file_actions=quiet), 0)
    if status:
        sys.exit("ground3d eval failed.")
    queries = json.loads((out / "summary.json").read_text())["queries"]
    return queries, time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("queries", type=Path)
    options, others = parser.parse_known_args()
    header, _, rows = options.queries.read_bytes().partition(b"\n")

    runs = []
    with tempfile.TemporaryDirectory() as folder:
        for copies in (1, 10):
            queries = Path(folder, f"{copies}.csv")
            queries.write_bytes(header + b"\n" + (rows + b"\n") * copies)
            runs.append(measure(["--queries", str(queries), *others], Path(folder, str(copies))))

    print(f"{'queries':>10}{'seconds':>10}{'CPU s':>10}{'peak MiB':>10}")
    for queries, seconds, cpu_seconds, mib in runs:
        print(f"{queries:10,}{seconds:10.1f}{cpu_seconds:10.1f}{mib:10.0f}")
    (_, seconds, _, mib), (*_, tenfold_mib) = runs
    print(f"Ten times the queries take {tenfold_mib / mib:.2f} times the memory. Load: {os.getloadavg()[0]:.1f}.")
    sys.exit(seconds > MAX_SECONDS or mib > MAX_MIB or tenfold_mib > MAX_GROWTH * mib)


if __name__ == "__main__":
    main()
