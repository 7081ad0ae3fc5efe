"""How many of a room's objects are found, and named by DETR, in its cloud alone; and what that costs in ScanRefer.

    python benchmarks/detect_cloud.py --geometry          # no detector: recall, names by build alone, and the time
    python benchmarks/detect_cloud.py --cache /tmp/detr   # with DETR; a picture seen before costs nothing
    python benchmarks/detect_cloud.py --scanrefer         # and grounding from these tables, beside Mask3D's

A true object is found if a box has an IoU of 0.25 with it, and each box counts for one object at most. Walls, floors,
ceilings, door frames and what ScanNet itself calls "object" are not sought. Every box counts, walls and floors too.
"""

import argparse
import hashlib
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import astuple
from functools import cache
from pathlib import Path

import numpy as np
from detect_frames import CLASS_OF, CLASSES
from scipy.optimize import linear_sum_assignment

from ground3d import Scene
from ground3d.detection.cloud.detect import UNNAMED, objects_in_cloud
from ground3d.detection.detector import Detection, open_detector
from ground3d.geometry.overlap import iou
from ground3d.io.tables import write_table
from ground3d.language.label_match import LabelMatch, match_label
from ground3d.settings import CLOSED_DETECTOR, DetectorSettings

GROUPS = {
    "training": [f"scene{number:04}_00" for number in (1, 2, 3, 4, 5)],
    "other": [f"scene{number:04}_00" for number in (11, 50, 86, 196)],
}
NOT_SOUGHT = {"wall", "floor", "ceiling", "doorframe", "object"}


class CachedDetr:
    def __init__(self, folder):
        self.pictures, self.seconds, self._folder = 0, 0.0, folder
        self._model = cache(lambda: open_detector(DetectorSettings(detector=CLOSED_DETECTOR)))
        folder.mkdir(parents=True, exist_ok=True)

    def __call__(self, image):
        start = time.perf_counter()
        path = self._folder / f"{hashlib.sha256(image.tobytes()).hexdigest()}-{image.shape[1]}.json"
        if not path.exists():
            path.write_text(json.dumps([astuple(found) for found in self._model()(image)]))
        self.pictures += 1
        self.seconds += time.perf_counter() - start
        return [Detection(tuple(box), tuple(map(tuple, scores))) for box, scores in json.loads(path.read_text())]


def class_of(label):
    """DETR's name for ScanNet's label or for ours, or None. Any kind of table is one to it."""
    name = "dining table" if label.endswith("table") or label == "desk" else CLASS_OF.get(label, label)
    return name if name in CLASSES else None


def is_apt(box, item):
    return iou(box, item) >= 0.25 and match_label(box.label, item.label) >= LabelMatch.SIBLING


def overlaps(truth, boxes):
    return np.array([[iou(item, box) for box in boxes] for item in truth]).reshape(len(truth), len(boxes))


def matched(allowed):
    """For each row, whether it gets a column of its own."""
    rows, columns = linear_sum_assignment(allowed, maximize=True)
    return np.isin(np.arange(len(allowed)), rows[allowed[rows, columns]])


def why_missed(item, boxes, row):
    """By the box that holds most of it."""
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
    tally = Counter(objects=len(sought), boxes=len(boxes), found=found.sum(), tightly=matched(overlap >= 0.5).sum())
    given = [box for box in boxes if box.label not in (UNNAMED, "wall", "floor")]
    apt = sum(any(is_apt(box, item) for item in sought) for box in given)
    tally.update(named=named.sum(), names=len(given), apt=apt)
    for item, row, is_found, is_named in zip(sought, overlap, found, named, strict=True):
        if not is_found:
            tally[f"missed: {why_missed(item, boxes, row)}"] += 1
        if class_of(item.label):
            tally["nameable"] += 1
            if not is_named:
                why = "left as object" if boxes[int(row.argmax())].label == UNNAMED else "another name"
                tally[f"not named: {why if is_found else 'not found'}"] += 1
    return tally


def report(name, tally, ending=""):
    def share(part, whole):
        return f"{tally[part]:4} /{tally[whole]:4} {100 * tally[part] / max(tally[whole], 1):5.1f} %"

    boxes = f"{tally['boxes']:6} {tally['boxes'] / tally['objects']:4.2f} x"
    names = share("named", "nameable") + share("apt", "names")
    print(f"{name:13}{share('found', 'objects')}{tally['tightly']:7}{boxes}{names}{ending}", flush=True)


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
    detector = None if options.geometry else CachedDetr(options.cache or folder / "cache")
    tables = options.tables or folder / "tables"
    tables.mkdir(parents=True, exist_ok=True)
    print(f"{'':13}{'found':>18}{'at 0.5':>7}{'boxes':>13}", f"{'named':>17}{'names that fit':>18}")
    totals = {group: Counter() for group in options.groups}
    for group in options.groups:
        for room in GROUPS[group]:
            cloud = Scene.load(cloud=options.data / f"scans/{room}.ply").cloud
            start = time.perf_counter()
            table = objects_in_cloud(cloud, detector)
            cost = f"{time.perf_counter() - start - (detector.seconds if detector else 0):6.1f} s"
            if detector:
                cost += f", and {detector.seconds:.0f} s for {detector.pictures} pictures"
                detector.pictures, detector.seconds = 0, 0.0
            write_table(tables / f"{room}.json", table)
            tally = score(Scene.load(objects=options.data / f"objects/truth/{room}.json").objects, table)
            report(room, tally, cost)
            totals[group] += tally
    totals["all"] = sum(totals.values(), Counter())
    for group, tally in totals.items():
        report(group, tally)
    print("Goals: 55 % found with at most 2 x the boxes, 30 % named, 5 s a room apart from the detector.")
    for key in sorted(totals["all"]):
        if key.startswith(("missed", "not named")):
            print(f"{totals['all'][key]:4} {key}")
    if options.scanrefer:
        scanrefer(options.data, tables, folder)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, default=os.environ.get("GROUND3D_DATA", "../shared/data"))
    parser.add_argument("--groups", nargs="+", choices=GROUPS, default=list(GROUPS))
    parser.add_argument("--geometry", action="store_true", help="Run no detector.")
    parser.add_argument("--cache", type=Path, help="Keep the detector's outputs here, by the hash of each picture.")
    parser.add_argument("--tables", type=Path, help="Keep the tables here.")
    parser.add_argument("--scanrefer", action="store_true", help="Ground the other four rooms' sentences too.")
    options = parser.parse_args()
    if options.scanrefer and "other" not in options.groups:
        parser.error("The sentences are about the group 'other'.")
    with tempfile.TemporaryDirectory() as folder:
        run(options, Path(folder))


if __name__ == "__main__":
    main()
