"""Fit detection/frames/weights.json to two `tune` rooms, by logistic regression.

    python training/fit_frame_weights.py  # after training/fit_label_prior.py, and after training the cloud's detector

A proposal's target is how well its box fits a true one. There are weights for each choice of models, which are fitted
with the masks of the others left out. It runs the default models on every keyframe, which takes a CPU half an hour.
"""

import argparse
import json
import os
from importlib.resources import files
from pathlib import Path

import numpy as np
from scipy.special import expit
from terms import scannet_record

from ground3d import Scene
from ground3d.detection.frames.proposals import propose
from ground3d.detection.frames.search import evidence_of, name_candidates, view_room
from ground3d.detection.models import Models
from ground3d.geometry.box import Box, iou
from ground3d.io.frames_folder import read_frames
from ground3d.language.label_match import corefer
from ground3d.mapping.builder import SceneBuilder
from ground3d.mapping.offline_detection import OfflineDetection
from ground3d.settings import SceneSettings

RECORD = scannet_record("fit_frame_weights.py", "the frames of scene0050_00 and scene0378_00, two `tune` rooms")
ROOMS = ("scene0050_00", "scene0378_00")
MISNAMED = 0.6  # what a box with a wrong name is worth
RIDGE = 3.0
CHOICES = [{}, {"detector": "none"}, {"segmenter": "none"}, {"detector": "none", "segmenter": "none"}]


def axis_aligned(box):
    low, high = box.corners.min(axis=0), box.corners.max(axis=0)
    return Box(center=tuple((low + high) / 2), size=tuple(high - low))


def examples(proposals, truth, labels=None):
    """Yield each proposal's features, target and weight. An object with many proposals counts no more than others."""
    overlaps = np.array([[iou(box, item) for item in truth] for box in map(axis_aligned, proposals.boxes)])
    repeats = (overlaps > 0.25).sum(axis=0)[overlaps.argmax(axis=1)]
    fits = np.clip((overlaps - 0.15) / 0.35, 0, 1)
    if labels:
        fits *= [[1 if corefer(item.label, label) else MISNAMED for item in truth] for label in labels]
    for row, (best, count) in enumerate(zip(overlaps.max(axis=1), repeats, strict=True)):
        features = {name: values[row] for name, values in proposals.features.items()}
        yield features, fits[row].max(), min(4 / count, 1) if best > 0.25 else 0.6


def logistic_regression(examples):
    rows, targets, sample_weight = zip(*examples, strict=True)
    features, sample_weight = np.array([list(row.values()) for row in rows], float), np.array(sample_weight)
    ridge = RIDGE * np.diag(features.var(axis=0) + 1e-3)
    weights = np.zeros(features.shape[1])
    for _ in range(25):
        probability = expit(features @ weights)
        gradient = features.T @ (sample_weight * (probability - targets)) + ridge @ weights
        curvature = features.T * (sample_weight * probability * (1 - probability)) @ features + ridge
        weights -= np.linalg.solve(curvature, gradient)
    return dict(zip(rows[0], weights.round(2).tolist(), strict=True))


def search_job(folder, models):
    builder = SceneBuilder("map", models.settings)
    for frame in read_frames(folder):
        builder.add_frame(frame)
        OfflineDetection(models).process_keyframes(builder)
    return builder.next_search().job


def fit(jobs, truths, models):
    rooms = [view_room(job) for job in jobs]
    proposed = [propose(viewed.room, viewed.masks) for viewed in rooms]
    first = logistic_regression(
        row for each, truth in zip(proposed, truths, strict=True) for row in examples(each, truth)
    )
    rows = []
    for viewed, proposals, truth in zip(rooms, proposed, truths, strict=True):
        named = name_candidates(viewed, proposals, first, models)
        rows += examples(named.proposals, truth, [named.naming.labels[best] for best in named.naming.best])
    return {"proposal": first, "object": logistic_regression(rows)}


def true_objects(data, room):
    objects = Scene.load(objects=data / f"objects/truth/{room}.json").objects
    return [item for item in objects if item.label not in ("wall", "floor", "ceiling")]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, default=os.environ.get("GROUND3D_DATA", "../shared/data"))
    data, weights = parser.parse_args().data, {}
    for choice in CHOICES:
        models = Models(SceneSettings(**choice))
        jobs = [search_job(data / "frames" / room, models) for room in ROOMS]
        weights[evidence_of(models)] = fit(jobs, [true_objects(data, room) for room in ROOMS], models)
    (files("ground3d.detection.frames") / "weights.json").write_text(
        json.dumps(RECORD | {"weights": weights}, indent=2) + "\n"
    )


if __name__ == "__main__":
    main()
