#!/usr/bin/env bash
# Refit the weights that come with ground3d. Run it after any change to the parser, the cues or judged.yaml,
# and then train_reranker.py, since the re-ranker reads their scores.
# usage: fit_weights.sh DATA
set -euo pipefail
data=${1:?Give the folder of evaluation data.}
root=$(realpath "$(dirname "$0")/..")
queries=()
for name in nr3d_tune.csv nr3d_train.csv scanrefer_tune.json scanrefer_train.json sr3d_tune.csv; do
  queries+=(--queries "$data/queries/$name")
done
"$root/.venv/bin/ground3d" fit --start judged "${queries[@]}" --truth "$data/objects/truth" \
  --objects "$data/objects/predicted_labels" --objects "$data/objects/mask3d" \
  --out "$root/src/ground3d/scoring/data/fitted.yaml"
sed -i 's/^version: 2$/version: 2\nreranker: reranker.safetensors/' "$root/src/ground3d/scoring/data/fitted.yaml"
