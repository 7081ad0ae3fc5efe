"""Measure how many of a room's objects are found and named in its cloud alone, and how long that takes.

With --scanrefer it also grounds sentences from these tables, and from Mask3D's.

A true object is found if a box has an IoU of 0.25 with it, and each box counts for one object at most. Walls, floors,
ceilings, door frames and what ScanNet itself calls "object" are not sought. Every box counts, walls and floors too.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np
from detect_frames import CLASS_OF, CLASSES
from scipy.optimize import linear_sum_assignment

from ground3d import Scene
from ground3d.detection.cloud.detect import objects_in_cloud
from ground3d.geometry.box import iou
from ground3d.geometry.objects import UNNAMED
from ground3d.io.tables import write_table
from ground3d.language.label_match import LabelMatch, match_label

GROUPS = {
    "training": [f"scene{number:04}_00" for number in (1, 2, 3, 4, 5)],
    "other": [f"scene{number:04}_00" for number in (11, 50, 86, 196)],
}
NOT_SOUGHT = {"wall", "floor", "ceiling", "doorframe", "object"}


def class_of(label):
    """Return the COCO class of ScanNet's label or of ours, or None. Any kind of table is a "dining table"."""
    name = "dining table" if label.endswith("table") or label == "desk" else CLASS_OF.get(label, label)
    return name if name in CLASSES else None


def label_fits(box, item):
    return iou(box, item) >= 0.25 and match_label(box.label, item.label) >= LabelMatch.SIBLING


def overlaps(truth, boxes):
    return np.array([[iou(item, box) for box in boxes] for item in truth]).reshape(len(truth), len(boxes))


def matched(allowed):
    """Return, for each row, whether it gets a column of its own."""
    rows, columns = linear_sum_assignment(allowed, maximize=True)
    return np.isin(np.arange(len(allowed)), rows[allowed[rows, columns]])


def why_missed(item, boxes, row):
    """Return why an object was missed, judged by the box that holds most of it."""
    volume, volumes = np.prod(item.size), np.array([np.prod(box.size) for box in boxes])
    shared = row * (volume + volumes) / (1 + row)
    if volume < 0.01:
        return "under 10 litres"
    if shared.max() < 0.05 * volume:
        return "no box"
    holder = boxes[int(shared.argmax())]
    if holder.label == "wall":
        return "taken for wall"
    return "joined to another" if np.prod(holder.size) > volume else "in pieces"


def score(truth, boxes):
    sought = [item for item in truth if item.label not in NOT_SOUGHT]
    overlap = overlaps(sought, boxes)
    right = np.array([[class_of(item.label) == (class_of(box.label) or "") for box in boxes] for item in sought])
    found, named = matched(overlap >= 0.25), matched((overlap >= 0.25) & right)
    counts = Counter(objects=len(sought), boxes=len(boxes), found=found.sum(), tightly=matched(overlap >= 0.5).sum())
    given = [box for box in boxes if box.label not in (UNNAMED, "wall", "floor")]
    apt = sum(any(label_fits(box, item) for item in sought) for box in given)
    counts.update(named=named.sum(), names=len(given), apt=apt)
    for item, row, is_found, is_named in zip(sought, overlap, found, named, strict=True):
        if not is_found:
            counts[f"missed: {why_missed(item, boxes, row)}"] += 1
        if class_of(item.label):
            counts["nameable"] += 1
            if not is_named:
                why = "left as object" if boxes[int(row.argmax())].label == UNNAMED else "another name"
                counts[f"not named: {why if is_found else 'not found'}"] += 1
    return counts


def report(name, counts, ending=""):
    def share(part, whole):
        return f"{counts[part]:4} /{counts[whole]:4} {100 * counts[part] / max(counts[whole], 1):5.1f} %"

    boxes = f"{counts['boxes']:6} {counts['boxes'] / counts['objects']:4.2f} x"
    names = share("named", "nameable") + share("apt", "names")
    print(f"{name:13}{share('found', 'objects')}{counts['tightly']:7}{boxes}{names}{ending}", flush=True)


def scanrefer(data, tables, folder):
    (folder / "rooms.txt").write_text("\n".join(GROUPS["other"]))
    common = ["--queries", data / "queries/scanrefer_tune.json", "--rooms", folder / "rooms.txt", "--labels", "noisy"]
    common += ["--truth", data / "objects/truth", "--scans", data / "scans"]
    for name, objects in (("ours", tables), ("Mask3D", data / "objects/mask3d")):
        command = [sys.executable, "-m", "ground3d", "eval", *common, "--objects", objects, "--out", folder / name]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        summary = json.loads((folder / name / "summary.json").read_text())
        keys = ("queries", "acc_at_25", "acc_at_50", "ceiling_at_25", "ceiling_at_50", "causes")
        print(f"ScanRefer from {name}:", {key: summary[key] for key in keys})


def run(options, folder):
    tables = options.tables or folder / "tables"
    tables.mkdir(parents=True, exist_ok=True)
    print(f"{'':13}{'found':>18}{'at 0.5':>7}{'boxes':>13}", f"{'named':>17}{'names that fit':>18}")
    totals = {group: Counter() for group in options.groups}
    for group in options.groups:
        for room in GROUPS[group]:
            cloud = Scene.load(cloud=options.data / f"scans/{room}.ply").cloud
            start = time.perf_counter()
            table = objects_in_cloud(cloud)
            elapsed = f"{time.perf_counter() - start:6.1f} s"
            write_table(tables / f"{room}.json", table)
            counts = score(Scene.load(objects=options.data / f"objects/truth/{room}.json").objects, table)
            report(room, counts, elapsed)
            totals[group] += counts
    totals["all"] = sum(totals.values(), Counter())
    for group, counts in totals.items():
        report(group, counts)
    print("Goals: 55 % found with at most 2 x the boxes, 30 % named, 5 s a room.")
    for key in sorted(totals["all"]):
        if key.startswith(("missed", "not named")):
            print(f"{totals['all'][key]:4} {key}")
    if options.scanrefer:
        scanrefer(options.data, tables, folder)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, default=os.environ.get("GROUND3D_DATA", "../shared/data"))
    parser.add_argument("--groups", nargs="+", choices=GROUPS, default=list(GROUPS))
    parser.add_argument("--tables", type=Path, help="Keep the tables here.")
    parser.add_argument("--scanrefer", action="store_true", help="Ground the other four rooms' sentences too.")
    options = parser.parse_args()
    if options.scanrefer and "other" not in options.groups:
        parser.error("The sentences are about the group 'other'.")
    with tempfile.TemporaryDirectory() as folder:
        run(options, Path(folder))


if __name__ == "__main__":
    main()
