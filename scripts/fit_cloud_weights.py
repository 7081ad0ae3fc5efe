"""Fit detection/cloud/weights.json on the five training scans, by two logistic regressions.

    python scripts/fit_cloud_weights.py  # after scripts/fit_cloud_builds.py, since a familiar build is one cue

Each scan is used several times: turned, thinned or without its colour.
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
from ground3d.detection.cloud.merge_tree import grow
from ground3d.detection.cloud.proposals import sizeable_parts
from ground3d.detection.cloud.segmentation import Segmentation, segment_cloud
from ground3d.detection.cloud.surface import surface_of
from ground3d.geometry.arrays import vector, yaw_rotation
from ground3d.geometry.cloud import Cloud
from ground3d.geometry.overlap import iou

SCANS = [f"scene{number:04}_00" for number in (1, 2, 3, 4, 5)]
VARIANTS = [(0.0, 1.0, True), (0.5, 1.0, True), (1.0, 0.6, True), (2.0, 1.0, False)]  # yaw, share of points, colour
STRUCTURE = {"wall", "floor", "ceiling", "doorframe"}
FIRST_GUESS = {"always": 1.0, "seam": 1.0, "colour": -2.0, "spreads": -1.0, "resting": -2.0, "smaller": -0.7}
RIDGE = 3.0


@dataclass
class Lesson:
    room: Segmentation
    truth: list


def lessons_of(scene):
    random = np.random.default_rng(0)
    for yaw, share, has_color in VARIANTS:
        turn, kept = yaw_rotation(yaw), random.random(len(scene.cloud)) < share
        cloud = Cloud((scene.cloud.xyz[kept] @ turn.T).astype(np.float32), scene.cloud.rgb[kept] if has_color else None)
        truth = [replace(item, center=vector(turn @ item.center), yaw=yaw) for item in scene.objects]
        yield Lesson(segment_cloud(surface_of(cloud)), [item for item in truth if item.label not in STRUCTURE])


def shares_by_owner(lesson):
    """For each patch, its area under the smallest true box that holds it, or in a last column if none does."""
    patches, truth = lesson.room.patches, sorted(lesson.truth, key=lambda item: np.prod(item.size))
    inside = patches.means(np.column_stack([item.contains(lesson.room.surface.xyz, 0.02) for item in truth])) > 0.8
    owners = np.column_stack([inside, np.ones(len(patches))]).argmax(axis=1)
    return np.eye(len(truth) + 1)[owners] * patches.area[:, None]


def join_examples(lesson, weights):
    """The joins that `weights` make, and how far each is of one object."""
    room, offers = lesson.room, {}

    def affinity(cues, pairs):
        odds = log_odds(cues, weights)
        for row in np.flatnonzero(odds > odds.max() - 2):
            offers[tuple(pairs[row].tolist())] = cues, row
        return odds

    tree = grow(room.pieces, *room.links, affinity)
    shares = list(shares_by_owner(lesson))
    for one, other in tree.halves:
        shares.append(shares[one] + shares[other])
    for pair, (cues, row) in offers.items():
        small, large = (shares[part] / shares[part].sum() for part in pair)
        # Scraps of wall may join or not, and crumbs hardly move a box.
        worth = (1 - 0.8 * small[-1] * large[-1]) * min(tree.parts.area[pair[0]] / 0.1, 3)
        yield {name: values[row] for name, values in cues.items()}, small @ large, worth


def whole_examples(lesson, weights):
    """Each part, and how well its box fits a true one."""
    room = lesson.room
    tree = grow(room.pieces, *room.links, lambda cues, _: log_odds(cues, weights))
    _, boxes, cues = sizeable_parts(room, tree)
    overlaps = np.array([[iou(box, item) for item in lesson.truth] for box in boxes])
    # A large object passes through many parts that are nearly the same, and should not outweigh a small one.
    repeats = (overlaps > 0.25).sum(axis=0)[overlaps.argmax(axis=1)]
    for part, (best, count) in enumerate(zip(overlaps.max(axis=1), repeats, strict=True)):
        worth = min(3 / count, 1) if best > 0.25 else 1
        yield {name: values[part] for name, values in cues.items()}, np.clip((best - 0.15) / 0.4, 0, 1), worth


def regress(examples):
    rows, targets, worth = zip(*examples, strict=True)
    cues, worth = np.array([list(row.values()) for row in rows], float), np.array(worth) / len(VARIANTS)
    ridge = RIDGE * np.diag(cues.var(axis=0) + 1e-3)
    weights = np.zeros(cues.shape[1])
    for _ in range(25):
        chance = expit(cues @ weights)
        slope = cues.T @ (worth * (chance - targets)) + ridge @ weights
        weights -= np.linalg.solve(cues.T * (worth * chance * (1 - chance)) @ cues + ridge, slope)
    return dict(zip(rows[0], weights.round(2).tolist(), strict=True))


def fit(lessons):
    join = FIRST_GUESS
    for _ in range(2):  # the joins that come up depend on the weights
        join = regress(example for lesson in lessons for example in join_examples(lesson, join))
    return {"join": join, "whole": regress(example for lesson in lessons for example in whole_examples(lesson, join))}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, default=os.environ.get("GROUND3D_DATA", "../shared/data"))
    data = parser.parse_args().data
    scenes = (Scene.load(data / f"scans/{scan}.ply", data / f"objects/truth/{scan}.json") for scan in SCANS)
    weights = fit([lesson for scene in scenes for lesson in lessons_of(scene)])
    (files("ground3d.detection.cloud") / "weights.json").write_text(json.dumps(weights, indent=2) + "\n")


if __name__ == "__main__":
    main()
