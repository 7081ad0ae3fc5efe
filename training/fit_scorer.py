"""Fit scoring/data/fitted.yaml: the scorer's weights, the sizes of things and the counts of labels.

Run it after a change to the parser, the cues or judged.yaml.
"""

import argparse
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from terms import SCORER_TERMS

from ground3d.scoring.weights import load_weights_file

SHIPPED = Path(__file__).parents[1] / "src/ground3d/scoring/data/fitted.yaml"
COMMAND = "python training/fit_scorer.py DATA"
QUERIES = ("nr3d_tune.csv", "nr3d_train.csv", "scanrefer_tune.json", "scanrefer_train.json", "sr3d_tune.csv")
DETECTORS = ("predicted_labels", "mask3d")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA", help="The folder that make_splits.py wrote.")
    parser.add_argument("--out", type=Path, default=SHIPPED)
    options = parser.parse_args()
    data, out = options.data, options.out

    arguments = ["--start=judged", f"--truth={data}/objects/truth", f"--out={out}"]
    arguments += [f"--queries={data}/queries/{name}" for name in QUERIES]
    arguments += [f"--objects={data}/objects/{name}" for name in DETECTORS]
    subprocess.run([sys.executable, "-m", "ground3d", "fit", *arguments], check=True)

    fitted = load_weights_file(str(out))
    reranker = out.with_name("reranker.safetensors")
    replace(fitted, reranker=reranker, terms=SCORER_TERMS, command=COMMAND).save(out)


if __name__ == "__main__":
    main()
