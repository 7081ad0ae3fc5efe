"""Make the folder DATA, which the other scripts and the benchmarks read, from the published data.

    python training/make_splits.py DATA --queries nr3d=nr3d.csv --scannet scannet/scans

Rows keep their published format, and go to the split whose list in splits/ has their room.
"""

import argparse
import csv
import json
import random
import shutil
from collections import defaultdict
from pathlib import Path

from ground3d import Scene
from ground3d.io.tables import write_table

SPLITS = Path(__file__).with_name("splits")
SAMPLE_SIZE = 1000  # of the training sentences, for the scorer, which has few weights to fit


def rooms_in(split):
    return set((SPLITS / f"{split}.txt").read_text().split())


def room_of(row):
    return row.get("scan_id") or row["scene_id"]


def read_rows(path):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file)) if path.suffix == ".csv" else json.load(file)


def write_rows(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        if path.suffix == ".csv":
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
        else:
            json.dump(rows, file)
    print(f"{path}: {len(rows)} rows")


def split_queries(data, name, sources):
    """Write one benchmark's rows by split, and a sample of its training rows."""
    rows, suffix = [row for path in sources for row in read_rows(path)], sources[0].suffix
    by_split = {}
    for split in ("train", "tune", "check"):
        rooms = rooms_in(split)
        by_split[split] = [row for row in rows if room_of(row) in rooms]
    if training := by_split["train"]:
        write_rows(data / f"train/{name}{suffix}", training)
        by_split["train"] = random.Random(0).sample(training, min(SAMPLE_SIZE, len(training)))
    for split, chosen in by_split.items():
        if chosen:
            write_rows(data / f"queries/{name}_{split}{suffix}", chosen)


def write_true_tables(data, scans):
    """Write the table of each listed room that `scans` has. Training rooms go in train/objects too."""
    training = rooms_in("train")
    for folder in ("objects/truth", "train/objects"):
        (data / folder).mkdir(parents=True, exist_ok=True)
    for room in sorted(training | rooms_in("tune") | rooms_in("check")):
        if (scans / room).is_dir():
            table = data / f"objects/truth/{room}.json"
            write_table(table, Scene.load(objects=scans / room).objects)
            if room in training:
                shutil.copy(table, data / "train/objects")


def link_scans(data, scans):
    """Link the scans of `tune`, in which train_reranker.py learns our own detector's mistakes."""
    (data / "scans").mkdir()
    for room in rooms_in("tune"):
        if (scans / room).is_dir():
            (data / "scans" / room).symlink_to((scans / room).absolute())


def copy_detected_tables(data, name, source):
    """Copy a detector's tables of the rooms in `tune` and `check`."""
    (data / "objects" / name).mkdir(parents=True, exist_ok=True)
    for room in rooms_in("tune") | rooms_in("check"):
        if (table := source / f"{room}.json").is_file():
            shutil.copy(table, data / "objects" / name)


def named_path(text):
    name, _, path = text.partition("=")
    if not name or not path or not Path(path).exists():
        raise argparse.ArgumentTypeError(f"'{text}' is not NAME=PATH, with a path that exists")
    return name, Path(path)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    repeated = {"type": named_path, "action": "append", "default": [], "metavar": "NAME=PATH"}
    parser.add_argument("data", type=Path, metavar="DATA", help="The folder to make. It must be new.")
    parser.add_argument("--queries", **repeated, help="A benchmark's CSV or JSON. A name may be repeated.")
    parser.add_argument("--tables", **repeated, help="A detector's folder of ROOM.json.")
    parser.add_argument("--scannet", type=Path, help="The folder that holds ScanNet's scene0000_00 and so on.")
    options = parser.parse_args()
    if options.data.exists():
        parser.error(f"{options.data} exists. Give a new folder, so that no file is replaced.")
    if options.scannet and not any(options.scannet.glob("scene*_*/")):
        parser.error(f"{options.scannet} holds no folder like scene0000_00.")

    sources = defaultdict(list)
    for name, path in options.queries:
        sources[name].append(path)
    for name, paths in sources.items():
        split_queries(options.data, name, paths)
    for name, folder in options.tables:
        copy_detected_tables(options.data, name, folder)
    if options.scannet:
        write_true_tables(options.data, options.scannet)
        link_scans(options.data, options.scannet)


if __name__ == "__main__":
    main()
