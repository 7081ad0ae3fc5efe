"""Fit the `calibration` of the weights that come with ground3d, on tables that `ground3d detect --out` wrote.

Run it after a change to how our own detection scores its labels. Give it tables of `tune` and `train` rooms only, as
ROOM.json. The commands are those rooms' ScanRefer sentences, and "go to the X" for each label that a room has once.
"""

import argparse
import os
from collections import Counter
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

import numpy as np

from ground3d import Scene
from ground3d.evaluation.queries import read_queries
from ground3d.scoring.fitting.fit import fit_calibration
from ground3d.scoring.fitting.label_stats import LabelledRoom
from ground3d.scoring.naming import is_placeholder
from ground3d.scoring.weights import load_weights_file

SENTENCES_PER_ROOM = 60
ORDER_REPEATS = 3  # presence is fitted on every third command

# The scores are probabilities that already allow for size, so they count for more and size counts for less.
PRIOR = {
    ("noisy labels", "kinship"): [1.2, 2.5, 2.5, 4.5, 5.5, 6, 6],
    ("noisy labels", "size"): [0.6, 0.2],
    ("noisy labels", "unnamed"): [0.4],
    ("noisy labels", "overlaps"): [-0.4, -0.2, -0.3, 0.1, 0.2],
    ("noisy labels", "confused"): [0.7],
    ("noisy labels", "score"): [1.2],
    ("presence with noisy labels", "kinship"): [-0.5, -0.5, 0.5, 0.5, 1.5, 2, 2, 2],
    ("presence with noisy labels", "no noun"): [1.2],
    ("presence with noisy labels", "name"): [1.2],
    ("presence with noisy labels", "clauses"): [1.4, 0],
}


def labelled_rooms(data, folders):
    queries = [*read_queries(data / "queries/scanrefer_tune.json"), *read_queries(data / "train/scanrefer.json")]
    for name in sorted({path.stem for folder in folders for path in folder.glob("*.json")}):
        truth = Scene.load(objects=data / f"objects/truth/{name}.json")
        detected = [Scene.load(objects=path) for folder in folders if (path := folder / f"{name}.json").exists()]
        sentences = [(query.text, query.target_id) for query in queries if query.room == name]
        counts = Counter(item.label for item in truth.objects)
        single = [item for item in truth.objects if counts[item.label] == 1 and not is_placeholder(item.label)]
        orders = [(f"go to the {item.label}", item.id) for item in single for _ in range(ORDER_REPEATS)]
        yield LabelledRoom(truth, detected, orders + sentences[:: len(sentences) // SENTENCES_PER_ROOM + 1])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tables", type=Path, nargs="+", help="Folders of tables, one for each way of detecting.")
    parser.add_argument("--data", type=Path, default=os.environ.get("GROUND3D_DATA", "../shared/data"))
    parser.add_argument("--out", type=Path, default=files("ground3d.scoring") / "data/fitted.yaml")
    options = parser.parse_args()
    start = replace(
        load_weights_file("fitted"), calibration={name: np.array(row, float) for name, row in PRIOR.items()}
    )
    calibration = fit_calibration(list(labelled_rooms(options.data, options.tables)), start)
    replace(start, calibration=calibration).save(options.out)


if __name__ == "__main__":
    main()
