"""Fit detection/cloud/size_priors.yaml, the usual sizes of each kind of object, to true object tables.

python scripts/fit_cloud_builds.py
"""

import argparse
import json
import os
from collections import defaultdict
from importlib.resources import files
from pathlib import Path

import numpy as np
from scipy.special import softmax

from ground3d.detection.cloud.naming import kind_of
from ground3d.detection.cloud.size_priors import OFFSETS, UNNAMED, builds_of, log_likelihoods
from ground3d.detection.detector import vocabulary
from ground3d.io.tables import read_table

HEADER = """\
# The usual builds of each kind of thing. Written by scripts/fit_cloud_builds.py from ScanNet's labels (Dai et al.).
# - [how many were seen, [length, width, height, top above the floor, centre to wall], the spreads of their logs]
"""
STRUCTURE = {"wall", "floor", "ceiling", "doorframe"}
FEWEST = 12
BLUR = 0.1  # our boxes are rougher than the true ones


def examples(tables):
    known = set(vocabulary()) - {"person"}
    for table in tables:
        floors, walls = ([item for item in table if item.label == label] for label in ("floor", "wall"))
        if len(floors) == 1 and floors[0].size[2] < 0.3:  # a thicker one is tilted
            things = [item for item in table if item.label not in STRUCTURE]
            tops = np.array([item.top_center[2] for item in things]) - floors[0].center[2]
            for item, build in zip(things, builds_of(things, tops, walls), strict=True):
                yield kind_of(item.label, known) or UNNAMED, build


def usual(builds):
    """A mixture, by expectation and maximisation."""
    count = int(np.clip(np.sqrt(len(builds)) / 4, 1, 8))
    middle = builds[np.random.default_rng(0).choice(len(builds), count, replace=False)]
    spread, counts = np.full(middle.shape, 0.3), np.ones(count)
    for _ in range(40):
        shares = softmax(log_likelihoods(builds, middle, spread) + np.log(counts), axis=1)
        counts = shares.sum(axis=0)
        middle = shares.T @ builds / counts[:, None]
        spread = np.sqrt(0.6 * (shares.T @ builds**2 / counts[:, None] - middle**2) + BLUR**2)
    for row in np.argsort(-counts)[: np.sum(counts >= 3)]:
        metres = (np.exp(middle[row]) - OFFSETS).clip(0)
        yield [round(counts[row]), metres.round(2).tolist(), spread[row].round(2).tolist()]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, default=os.environ.get("GROUND3D_DATA", "../shared/data"))
    data = parser.parse_args().data
    rooms = {query["scene_id"] for query in json.loads((data / "queries/scanrefer_train.json").read_bytes())}
    rooms -= {path.stem for path in (data / "scans").iterdir()}
    by_kind = defaultdict(list)
    for kind, build in examples(read_table(data / f"objects/truth/{room}.json", 20_000) for room in sorted(rooms)):
        by_kind[kind].append(build)
    for kind in [kind for kind, builds in by_kind.items() if len(builds) < FEWEST]:
        by_kind[UNNAMED] += by_kind.pop(kind)
    lines = []
    for kind, builds in sorted(by_kind.items()):
        lines += [f"{kind}:\n", *(f"- {row}\n" for row in usual(np.array(builds)))]
    (files("ground3d.detection.cloud") / "size_priors.yaml").write_text(HEADER + "".join(lines))
    print(f"{sum(map(len, by_kind.values()))} objects of {len(by_kind)} kinds, from {len(rooms)} rooms")


if __name__ == "__main__":
    main()
