"""Fit detection/frames/size_priors.yaml, the usual sizes of each class of object, to true object tables."""

import argparse
import json
import os
from collections import defaultdict
from importlib.resources import files
from pathlib import Path

import numpy as np
from scipy.special import softmax
from terms import scannet_record

from ground3d.detection.detector import vocabulary
from ground3d.detection.frames.size_priors import OFFSETS, log_likelihoods, size_features
from ground3d.io.tables import read_table
from ground3d.language.label_match import canonical_names
from ground3d.world.objects import UNNAMED

RECORD = scannet_record(
    "fit_frame_size_priors.py", "the true tables of ScanNet's training rooms, less those that detection is measured on"
)
HEADER = """\
# The usual sizes of each class.
# - [how many were seen, [length, width, height, top above the floor, centre to wall], the spreads of their logs]
"""
STRUCTURE = {"wall", "floor", "ceiling", "doorframe"}
MIN_EXAMPLES = 12
BLUR = 0.1  # our boxes are rougher than the true ones


def examples(tables):
    known = set(vocabulary()) - {"person"}
    for table in tables:
        floors, walls = ([item for item in table if item.label == label] for label in ("floor", "wall"))
        if len(floors) == 1 and floors[0].size[2] < 0.3:  # a thicker one is tilted
            objects = [item for item in table if item.label not in STRUCTURE]
            tops = np.array([item.top_center[2] for item in objects]) - floors[0].center[2]
            for item, size in zip(objects, size_features(objects, tops, walls), strict=True):
                yield next((name for name in canonical_names(item.label) if name in known), UNNAMED), size


def fit_mixture(sizes):
    """Yield the components of a mixture fitted by expectation-maximisation, as rows of the file."""
    count = int(np.clip(np.sqrt(len(sizes)) / 4, 1, 8))
    mean = sizes[np.random.default_rng(0).choice(len(sizes), count, replace=False)]
    scale, counts = np.full(mean.shape, 0.3), np.ones(count)
    for _ in range(40):
        responsibilities = softmax(log_likelihoods(sizes, mean, scale) + np.log(counts), axis=1)
        counts = responsibilities.sum(axis=0)
        mean = responsibilities.T @ sizes / counts[:, None]
        scale = np.sqrt(0.6 * (responsibilities.T @ sizes**2 / counts[:, None] - mean**2) + BLUR**2)
    for row in np.argsort(-counts)[: np.sum(counts >= 3)]:
        metres = (np.exp(mean[row]) - OFFSETS).clip(0)
        yield [round(counts[row]), metres.round(2).tolist(), scale[row].round(2).tolist()]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, default=os.environ.get("GROUND3D_DATA", "../shared/data"))
    data = parser.parse_args().data
    rooms = {query["scene_id"] for query in json.loads((data / "queries/scanrefer_train.json").read_bytes())}
    rooms -= {path.stem for path in (data / "scans").iterdir()}
    by_class = defaultdict(list)
    for name, size in examples(read_table(data / f"objects/truth/{room}.json", 20_000) for room in sorted(rooms)):
        by_class[name].append(size)
    for name in [name for name, sizes in by_class.items() if len(sizes) < MIN_EXAMPLES]:
        by_class[UNNAMED] += by_class.pop(name)
    lines = [f"# {key}: {value}\n" for key, value in RECORD.items()] + [HEADER]
    for name, sizes in sorted(by_class.items()):
        lines += [f"{name}:\n", *(f"- {row}\n" for row in fit_mixture(np.array(sizes)))]
    (files("ground3d.detection.frames") / "size_priors.yaml").write_text("".join(lines))
    print(f"{sum(map(len, by_class.values()))} objects of {len(by_class)} classes, from {len(rooms)} rooms")


if __name__ == "__main__":
    main()
