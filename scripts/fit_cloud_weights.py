"""Fit detection/cloud/weights.json on the five training scans, by two logistic regressions.

Run it after scripts/fit_cloud_size_priors.py, since the size prior is one of the features.
"""

import argparse
import json
import os
from dataclasses import dataclass, replace
from importlib.resources import files
from pathlib import Path

import numpy as np
from scipy.special import expit

from ground3d import Scene
from ground3d.detection.cloud.features import log_odds
from ground3d.detection.cloud.merge_tree import build_merge_tree
from ground3d.detection.cloud.proposals import segment_proposals
from ground3d.detection.cloud.segmentation import Segmentation, segment_cloud
from ground3d.detection.cloud.surface import estimate_surface
from ground3d.geometry.arrays import vector, yaw_rotation
from ground3d.geometry.box import iou
from ground3d.geometry.cloud import Cloud

SCANS = [f"scene{number:04}_00" for number in (1, 2, 3, 4, 5)]
VARIANTS = [(0.0, 1.0, True), (0.5, 1.0, True), (1.0, 0.6, True), (2.0, 1.0, False)]  # yaw, share of points, colour
STRUCTURE = {"wall", "floor", "ceiling", "doorframe"}
INITIAL_WEIGHTS = {
    "bias": 1.0,
    "boundary": 1.0,
    "colour": -2.0,
    "footprint growth": -1.0,
    "resting": -2.0,
    "smaller": -0.7,
}
RIDGE = 3.0


@dataclass
class TrainingScan:
    room: Segmentation
    truth: list


def augment(scene):
    """Yield the scan several times: turned, thinned or without its colour."""
    random = np.random.default_rng(0)
    for yaw, share, has_color in VARIANTS:
        rotation, kept = yaw_rotation(yaw), random.random(len(scene.cloud)) < share
        cloud = Cloud(
            (scene.cloud.xyz[kept] @ rotation.T).astype(np.float32), scene.cloud.rgb[kept] if has_color else None
        )
        truth = [replace(item, center=vector(rotation @ item.center), yaw=yaw) for item in scene.objects]
        yield TrainingScan(
            segment_cloud(estimate_surface(cloud)), [item for item in truth if item.label not in STRUCTURE]
        )


def shares_by_owner(scan):
    """Return each superpoint's area under the smallest true box that holds it, or in a last column if none does."""
    superpoints, truth = scan.room.superpoints, sorted(scan.truth, key=lambda item: np.prod(item.size))
    inside = superpoints.means(np.column_stack([item.contains(scan.room.surface.xyz, 0.02) for item in truth])) > 0.8
    owners = np.column_stack([inside, np.ones(len(superpoints))]).argmax(axis=1)
    return np.eye(len(truth) + 1)[owners] * superpoints.area[:, None]


def merge_examples(scan, weights):
    """Yield the features, target and weight of each merge that `weights` consider. The target is "one object"."""
    room, considered = scan.room, {}

    def affinity(features, pairs):
        odds = log_odds(features, weights)
        for row in np.flatnonzero(odds > odds.max() - 2):
            considered[tuple(pairs[row].tolist())] = features, row
        return odds

    tree = build_merge_tree(room.leaves, *room.adjacency, affinity)
    shares = list(shares_by_owner(scan))
    for one, other in tree.children:
        shares.append(shares[one] + shares[other])
    for pair, (features, row) in considered.items():
        small, large = (shares[segment] / shares[segment].sum() for segment in pair)
        # Scraps of wall may merge or not, and tiny segments hardly move a box.
        sample_weight = (1 - 0.8 * small[-1] * large[-1]) * min(tree.segments.area[pair[0]] / 0.1, 3)
        yield {name: values[row] for name, values in features.items()}, small @ large, sample_weight


def objectness_examples(scan, weights):
    """Yield the features, target and weight of each segment. The target is how well its box fits a true one."""
    room = scan.room
    tree = build_merge_tree(room.leaves, *room.adjacency, lambda features, _: log_odds(features, weights))
    _, boxes, features = segment_proposals(room, tree)
    overlaps = np.array([[iou(box, item) for item in scan.truth] for box in boxes])
    # A large object passes through many segments that are nearly the same, and should not outweigh a small one.
    repeats = (overlaps > 0.25).sum(axis=0)[overlaps.argmax(axis=1)]
    for segment, (best, count) in enumerate(zip(overlaps.max(axis=1), repeats, strict=True)):
        sample_weight = min(3 / count, 1) if best > 0.25 else 1
        yield (
            {name: values[segment] for name, values in features.items()},
            np.clip((best - 0.15) / 0.4, 0, 1),
            sample_weight,
        )


def logistic_regression(examples):
    rows, targets, sample_weight = zip(*examples, strict=True)
    features, sample_weight = (
        np.array([list(row.values()) for row in rows], float),
        np.array(sample_weight) / len(VARIANTS),
    )
    ridge = RIDGE * np.diag(features.var(axis=0) + 1e-3)
    weights = np.zeros(features.shape[1])
    for _ in range(25):
        probability = expit(features @ weights)
        gradient = features.T @ (sample_weight * (probability - targets)) + ridge @ weights
        weights -= np.linalg.solve(
            features.T * (sample_weight * probability * (1 - probability)) @ features + ridge, gradient
        )
    return dict(zip(rows[0], weights.round(2).tolist(), strict=True))


def fit(scans):
    merge = INITIAL_WEIGHTS
    for _ in range(2):  # the merges that come up depend on the weights
        merge = logistic_regression(example for scan in scans for example in merge_examples(scan, merge))
    return {
        "merge": merge,
        "objectness": logistic_regression(example for scan in scans for example in objectness_examples(scan, merge)),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, default=os.environ.get("GROUND3D_DATA", "../shared/data"))
    data = parser.parse_args().data
    scenes = (Scene.load(data / f"scans/{scan}.ply", data / f"objects/truth/{scan}.json") for scan in SCANS)
    weights = fit([scan for scene in scenes for scan in augment(scene)])
    (files("ground3d.detection.cloud") / "weights.json").write_text(json.dumps(weights, indent=2) + "\n")


if __name__ == "__main__":
    main()
