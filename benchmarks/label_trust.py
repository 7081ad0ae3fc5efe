"""Counts wrong trips on Mask3D's tables of ScanRefer's `tune` rooms, for each value of `labels`.

The order is "go to the X", for each label X of a table. A trip is wrong if its box has an IoU under
0.25 with every true object that can be called X.
"""

import argparse
from collections import Counter
from pathlib import Path

from ground3d import Grounder, Scene
from ground3d.evaluation.queries import read_queries
from ground3d.geometry.box_array import BoxArray, BoxPairs
from ground3d.language.label_match import corefer

MIN_IOU = 0.25


def boxes_of(table):
    return BoxArray.of(table.centers, table.sizes, table.yaws)


def outcomes(grounder, scene, truth):
    """Yield "right", "wrong" or "no trip" for each label of the scene."""
    iou = BoxPairs(boxes_of(scene.objects)[:, None], boxes_of(truth)).iou
    rows = {item.id: row for row, item in enumerate(scene.objects)}
    for label in sorted({item.label for item in scene.objects}):
        answer = grounder.ground(scene, f"go to the {label}")
        if answer.status != "found":
            yield "no trip"
            continue
        is_such = [corefer(label, item.label) for item in truth]
        yield "right" if iou[rows[answer.candidates[0].id], is_such].max(initial=0) >= MIN_IOU else "wrong"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of evaluation data")
    data = parser.parse_args().data
    rooms = sorted({query.room for query in read_queries(data / "queries/scanrefer_tune.json")})
    for labels in ("exact", "noisy", "auto"):
        grounder, counts = Grounder(labels=labels), Counter()
        for room in rooms:
            scene, truth = (Scene.load(objects=data / f"objects/{kind}/{room}.json") for kind in ("mask3d", "truth"))
            counts.update(outcomes(grounder, scene, truth.objects))
        print(f"labels={labels}, {len(rooms)} rooms: {dict(sorted(counts.items()))}")


if __name__ == "__main__":
    main()
