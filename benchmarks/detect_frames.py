"""Measure how many of a room's objects `ground3d detect` finds in its RGB-D frames with DETR, and how many wrongly.

A box is right if it has an IoU of 0.25 with a true object of its class that no more confident box took. Books are left
out.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from ground3d import Scene
from ground3d.geometry.box import iou
from ground3d.settings import CLOSED_DETECTOR

# ScanNet's names for DETR's indoor classes, where they differ.
CLASS_OF = {
    "office chair": "chair",
    "armchair": "chair",
    "monitor": "tv",
    "table": "dining table",
    "plant": "potted plant",
}
CLASSES = {
    *CLASS_OF.values(),
    *("backpack", "bed", "bench", "bicycle", "bottle", "bowl", "clock", "couch", "cup", "keyboard", "laptop"),
    *("microwave", "mouse", "oven", "refrigerator", "sink", "suitcase", "toaster", "toilet", "vase"),
}


def match(boxes, wanted):
    """Return the IoU of each right box, the objects that were missed, and the wrong boxes."""
    overlaps, missed, wrong = [], list(wanted), []
    for box in sorted(boxes, key=lambda box: -box.scores[0][1]):
        best = max((item for item in missed if item.label == box.label), key=lambda item: iou(item, box), default=None)
        if best and iou(best, box) >= 0.25:
            missed.remove(best)
            overlaps.append(iou(best, box))
        else:
            wrong.append(box)
    return overlaps, missed, wrong


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=os.environ.get("GROUND3D_DATA", "../shared/data"))
    parser.add_argument("--room", default="scene0378_00")
    parser.add_argument("--min-score", help="The setting of that name.")
    parser.add_argument("--table", type=Path, help="Score this table, and run no detector.")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        table = options.table or Path(folder, "table.json")
        if not options.table:
            command = ["detect", options.data / "frames" / options.room, "--detector", CLOSED_DETECTOR, "--out", table]
            command += ["--set", f"min_score={options.min_score}"] if options.min_score else []
            subprocess.run([sys.executable, "-m", "ground3d", *command], check=True)
        boxes = [item for item in Scene.load(objects=table).objects if item.label != "book"]
    truth = Scene.load(objects=options.data / f"objects/truth/{options.room}.json").objects
    wanted = [item for item in truth if CLASS_OF.get(item.label, item.label) in CLASSES]

    overlaps, missed, wrong = match(
        boxes, [replace(item, label=CLASS_OF.get(item.label, item.label)) for item in wanted]
    )
    print(f"found {len(overlaps)} of {len(wanted)} (goal: 70 %); missed: {[item.label for item in missed]}")
    print(f"false or duplicate: {len(wrong)} (goal: at most {len(overlaps) // 2}): {[box.label for box in wrong]}")
    print(f"IoU of the right ones: {[round(value, 2) for value in sorted(overlaps)]}")


if __name__ == "__main__":
    main()
