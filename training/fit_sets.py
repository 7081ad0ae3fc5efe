"""Fit scoring/data/sets.yaml, which says whether each object fits a description.

It is a logistic regression on sentences that may fit no object, one or several.
"""

import argparse
from functools import cache
from pathlib import Path

import numpy as np
import yaml
from scipy.optimize import minimize
from scipy.special import expit
from terms import SETS_TERMS

from ground3d import Scene
from ground3d.evaluation.queries import read_queries
from ground3d.language.parser import parse
from ground3d.scoring.scores import score, vocabulary_of
from ground3d.scoring.sets import loose_features
from ground3d.settings import Settings

SHIPPED = Path(__file__).parents[1] / "src/ground3d/scoring/data/sets.yaml"
QUERIES = ("multi3drefer_tune.json", "beacon3d_tune.json")


def examples(queries, truth):
    """Return the features' names, a row of them for each candidate, and whether each candidate fits."""
    room = cache(lambda name: Scene.load(objects=truth / f"{name}.json"))
    rows, fits = [], []
    for query in queries:
        scene = room(query.room)
        scores = score(scene, parse(query.text, vocabulary_of(scene)), Settings.of())
        features = loose_features(scores)
        rows.append(np.column_stack(list(features.values())))
        fits += [item.id in query.target_ids for item in scores.target.objects]
    return list(features), np.vstack(rows), np.array(fits)


def logistic_regression(inputs, fits):
    def loss(weights):
        odds = inputs @ weights
        value = np.logaddexp(0, odds).sum() - odds[fits].sum() + weights @ weights / 2
        return value, inputs.T @ (expit(odds) - fits) + weights

    return minimize(loss, np.zeros(inputs.shape[1]), jac=True).x


def write_weights(path, weights, queries):
    rooms = {query.room for query in queries}
    content = {
        "command": "python training/fit_sets.py DATA",
        "data": f"{len(queries)} sentences in {len(rooms)} rooms ({', '.join(QUERIES)})",
        "terms": SETS_TERMS,
        "weights": weights,
    }
    header = "# The log-odds that an object fits a description. scoring/sets.py defines the features.\n"
    path.write_text(header + yaml.safe_dump(content, sort_keys=False, width=100))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA", help="The folder that make_splits.py wrote.")
    parser.add_argument("--out", type=Path, default=SHIPPED)
    options = parser.parse_args()

    queries = [query for name in QUERIES for query in read_queries(options.data / "queries" / name)]
    names, inputs, fits = examples(queries, options.data / "objects/truth")
    weights = logistic_regression(inputs, fits).round(2).tolist()
    write_weights(options.out, dict(zip(names, weights, strict=True)), queries)


if __name__ == "__main__":
    main()
