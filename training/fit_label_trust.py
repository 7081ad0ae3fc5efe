"""Fit scoring/data/label_trust.yaml, by which `labels=auto` tells a detector's table from a true one.

Only training and `tune` rooms are read. Run it again after fit_scorer.py, whose sizes of
labels it uses.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
import yaml
from make_splits import rooms_in
from scipy.optimize import minimize

from ground3d import Scene
from ground3d.evaluation.queries import read_queries
from ground3d.scoring.label_trust import SIGNS, sign_shares
from ground3d.scoring.scene_index import index_of
from ground3d.world.objects import ObjectTable

SHIPPED = Path(__file__).parents[1] / "src/ground3d/scoring/data/label_trust.yaml"
MISLABELLED_SHARE = 0.5
TRUE_TABLE_COST = 3  # of doubting a true table, against 1 for trusting a detector's
RIDGE = 1e-5


def read_tables(folder, names):
    return [Scene.load(objects=folder / f"{name}.json").objects for name in sorted(names)]


def without_doubles(table):
    """Keep the first of each group of boxes that fill one space, as non-maximum suppression would."""
    index = index_of(Scene(objects=table))
    ids = np.array([item.id for item in index.objects])
    is_later = (index.is_duplicate & (ids[index.neighbours] < ids[:, None])).any(axis=1)
    return ObjectTable(index.objects[row] for row in np.flatnonzero(~is_later))


def mislabelled(table, random):
    """Give some of the objects the label of another object of the room."""
    index = index_of(Scene(objects=table))
    things = [index.objects[row] for row in np.flatnonzero(~index.is_structure)]
    labels = [item.label for item in things]
    return ObjectTable(
        replace(item, detected_label=str(random.choice(labels))) if random.random() < MISLABELLED_SHARE else item
        for item in things
    )


def read_groups(data):
    """Return the true tables and the detectors', each as lists by their source."""
    queries = [read_queries(data / "queries" / name) for name in ("nr3d_tune.csv", "scanrefer_tune.json")]
    tune = {query.room for each in queries for query in each}
    buildings = rooms_in("reverie_train")
    training = read_tables(data / "train/objects", (path.stem for path in data.glob("train/objects/*.json")))
    mask3d = read_tables(data / "objects/mask3d", tune)
    random = np.random.default_rng(0)
    true = {
        "ScanNet's training rooms": training,
        "ScanNet's tune rooms": read_tables(data / "objects/truth", tune),
        "REVERIE's training buildings, with estimated sizes": read_tables(data / "buildings/estimated", buildings),
    }
    detected = {
        "Mask3D in the tune rooms": mask3d,
        "the same, without doubled boxes": [without_doubles(table) for table in mask3d],
        "training rooms with labels swapped at random": [mislabelled(table, random) for table in training[::4]],
    }
    return true, detected


def features_of(tables):
    return np.array([[1, *sign_shares(index_of(Scene(objects=table)))] for table in tables])


def fit(true, detected):
    """Return the bias and weights. Each source counts alike, and no sign may speak for a true table."""

    def loss(weights):
        doubted = sum(np.logaddexp(0, features @ weights).mean() for features in true)
        trusted = sum(np.logaddexp(0, -features @ weights).mean() for features in detected)
        return TRUE_TABLE_COST * doubted + trusted + RIDGE * weights @ weights

    bounds = [(None, None)] + [(0, None)] * len(SIGNS)
    return minimize(loss, np.zeros(len(bounds)), bounds=bounds).x.round(2)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA", help="The folder that make_splits.py wrote.")
    parser.add_argument("--out", type=Path, default=SHIPPED)
    options = parser.parse_args()
    true, detected = (
        {source: features_of(tables) for source, tables in group.items()} for group in read_groups(options.data)
    )
    weights = fit(true.values(), detected.values())

    def outcomes(group):
        return {source: f"{np.sum(rows @ weights > 0)} of {len(rows)} doubted" for source, rows in group.items()}

    content = {
        "command": "python training/fit_label_trust.py DATA",
        "data": {"true tables": outcomes(true), "detectors' tables": outcomes(detected)},
        "credit": "ScanNet (Dai et al.), Mask3D (Schult et al.), REVERIE (Qi et al.), Matterport3D (Chang et al.)",
        "terms": "The data is for non-commercial research. This file holds four fitted numbers, and none of the data.",
        "bias": float(weights[0]),
        "weights": dict(zip(SIGNS, weights[1:].tolist(), strict=True)),
    }
    header = "# The log-odds that a table is a detector's. scoring/label_trust.py defines the signs.\n"
    options.out.write_text(header + yaml.safe_dump(content, sort_keys=False, width=120))
    print(options.out.read_text())


if __name__ == "__main__":
    main()
