"""Print the weights of scoring/sets.py: a logistic regression on sentences that may fit no object, one or several."""

import argparse
from functools import cache
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from ground3d import Scene
from ground3d.evaluation.queries import read_queries
from ground3d.language.parser import parse
from ground3d.scoring.scores import score, vocabulary_of
from ground3d.scoring.sets import loose_features
from ground3d.settings import Settings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("queries", type=Path, nargs="+", help="Files in Multi3DRefer's format.")
    parser.add_argument("--truth", type=Path, required=True, help="The folder of the rooms' true tables.")
    options = parser.parse_args()
    room = cache(lambda name: Scene.load(objects=options.truth / f"{name}.json"))
    rows, labels = [], []
    for query in (query for path in options.queries for query in read_queries(path)):
        scene = room(query.room)
        scores = score(scene, parse(query.text, vocabulary_of(scene)), Settings.of())
        features = loose_features(scores)
        rows.append(np.column_stack(list(features.values())))
        labels += [item.id in query.target_ids for item in scores.target.objects]
    inputs, fits = np.vstack(rows), np.array(labels)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = inputs @ weights
        value = np.logaddexp(0, odds).sum() - odds[fits].sum() + weights @ weights / 2
        return value, inputs.T @ (expit(odds) - fits) + weights

    for name, weight in zip(features, minimize(loss, np.zeros(len(features)), jac=True).x, strict=True):
        print(f'    "{name}": {weight:.2f},')


if __name__ == "__main__":
    main()
