"""Fit detection/cloud/selection_weights.json, which names and chooses a bare cloud's objects, on eleven real rooms.

Run it after scripts/fit_cloud_weights.py and scripts/fit_label_context.py. With --leave-one-out it also writes, for
each room, weights that were fitted without it, which benchmarks/detect_cloud.py can score.
"""

import argparse
import json
import os
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.resources import files
from pathlib import Path

import numpy as np
from fit_cloud_weights import VARIANTS, augment, logistic_regression
from scipy.optimize import minimize
from scipy.special import expit, softmax

from ground3d import Scene
from ground3d.detection.cloud.candidates import Candidates, find_candidates
from ground3d.detection.cloud.classification import SHAPE_GROUPS, group_members
from ground3d.detection.cloud.selection import object_features
from ground3d.detection.label_prior import above_floor, known_labels
from ground3d.geometry.arrays import yaw_rotation
from ground3d.geometry.box_array import BoxPairs
from ground3d.language.label_match import LabelMatch, match_label

SCANS = [f"scene{number:04}_00" for number in (1, 2, 3, 4, 5, 11, 50, 86, 196)]
SHAPE_RIDGE = 6.0


@dataclass
class Example:
    """Holds the candidates of one variant of a room, and its true objects."""

    candidates: Candidates
    truth: list

    @cached_property
    def matches(self):
        """Return each candidate's best true object and their IoU. True boxes are square to the room, so it is too."""
        yaw, boxes = self.truth[0].yaw, []
        for box in (one.box for one in self.candidates.proposals):
            boxes.append(replace(box, size=tuple(np.ptp(box.corners @ yaw_rotation(yaw), axis=0)), yaw=yaw))
        overlaps = BoxPairs(above_floor(boxes, 0)[:, None], above_floor(self.truth, 0)).iou
        return overlaps.argmax(axis=1), overlaps.max(axis=1)


def read_scenes(data):
    """Yield the name and scene of each room: the scans, one more in ScanNet's layout, and one fused from frames."""
    for scan in SCANS:
        yield scan, Scene.load(data / f"scans/{scan}.ply", data / f"objects/truth/{scan}.json")
    yield "scene0000_00", Scene.load(data / "scannet/scene0000_00", data / "scannet/scene0000_00")
    yield "scene0378_00", Scene.load(data / "frames/scene0378_00", data / "objects/truth/scene0378_00.json")


def examples_of(scene):
    scans = zip(augment(scene), VARIANTS, strict=True)
    return [Example(find_candidates(scan.room, has_color), scan.truth) for scan, (*_, has_color) in scans]


def right_labels(true_label):
    """Return which labels mean the true one or, if none does, which are broader or narrower."""
    matches = np.array([match_label(true_label, label) for label in known_labels()])
    return matches >= (LabelMatch.SYNONYM if matches.max() >= LabelMatch.SYNONYM else LabelMatch.BROADER)


def label_rows(example):
    """Return the prior, shape, right labels and weight of each candidate that fits a true object of a known label."""
    candidates, (owner, overlap) = example.candidates, example.matches
    is_right = np.array([right_labels(item.label) for item in example.truth])[owner]
    rows = (overlap > 0.3) & is_right.any(axis=1)
    weight = rows * overlap * expit([one.objectness + 1 for one in candidates.proposals])
    weight /= (np.bincount(owner, weight)[owner] + 0.1) * len(VARIANTS)  # each true object counts about once
    shape = np.column_stack(list(candidates.shape.values()))
    return candidates.label_prior[rows], shape[rows], is_right[rows], weight[rows]


def fit_labels(examples):
    """Return the weight of the label prior and each group's weights on shape, by multinomial logistic regression."""
    prior, shape, is_right, weight = map(np.concatenate, zip(*map(label_rows, examples), strict=True))
    # The ridge acts on standardised features. The first is the bias, which takes up the others' means.
    standardise = np.diag(1 / np.append(1, shape[:, 1:].std(axis=0)))
    standardise[0, 1:] = -shape[:, 1:].mean(axis=0) * standardise.diagonal()[1:]
    shape = shape @ standardise

    def loss_and_gradient(values):
        logits = values[0] * prior + shape @ values[1:].reshape(-1, len(SHAPE_GROUPS)) @ group_members()
        probabilities = softmax(logits, axis=1)
        right = (probabilities * is_right).sum(axis=1)
        error = weight[:, None] * probabilities * (1 - is_right / right[:, None])
        by_shape = (shape.T @ (error @ group_members().T)).ravel() + SHAPE_RIDGE * values[1:]
        loss = SHAPE_RIDGE / 2 * values[1:] @ values[1:] - weight @ np.log(right)
        return loss, np.append((error * prior).sum(), by_shape)

    start = np.append(1, np.zeros(shape.shape[1] * len(SHAPE_GROUPS)))
    values = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", tol=1e-6).x
    by_group = (standardise @ values[1:].reshape(-1, len(SHAPE_GROUPS))).T.round(2).tolist()
    return {"label": {"prior": round(values[0], 2)}} | {
        group: dict(zip(examples[0].candidates.shape, row, strict=True))
        for group, row in zip(SHAPE_GROUPS, by_group, strict=True)
    }


def object_rows(example, weights):
    """Yield each candidate's features, target and weight. An object with many candidates counts no more than others."""
    features, (owner, overlap) = object_features(example.candidates, weights), example.matches
    repeats = np.bincount(owner, overlap > 0.25)[owner].clip(1)
    targets, weight = ((overlap - 0.15) / 0.35).clip(0, 1), np.where(overlap > 0.25, np.minimum(3 / repeats, 1), 1)
    for row, values in enumerate(np.column_stack(list(features.values())).tolist()):
        yield dict(zip(features, values, strict=True)), targets[row], weight[row]


def fit(rooms, path):
    examples = [example for room in rooms for example in room]
    weights = fit_labels(examples)
    weights["object"] = logistic_regression(row for example in examples for row in object_rows(example, weights))
    path.write_text(json.dumps(weights, indent=2) + "\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, default=os.environ.get("GROUND3D_DATA", "../shared/data"))
    parser.add_argument("--leave-one-out", type=Path, metavar="FOLDER", help="Write ROOM.json for each scan here.")
    options = parser.parse_args()
    rooms = {name: examples_of(scene) for name, scene in read_scenes(options.data)}
    fit(rooms.values(), files("ground3d.detection.cloud") / "selection_weights.json")
    if folder := options.leave_one_out:
        folder.mkdir(parents=True, exist_ok=True)
        for scan in SCANS:
            fit((room for name, room in rooms.items() if name != scan), folder / f"{scan}.json")


if __name__ == "__main__":
    main()
