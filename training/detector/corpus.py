"""Defines what training draws on: rooms' layouts, labelled scans and CAD models. They are kept in one file."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import yaml

CATALOGUE = yaml.safe_load(Path(__file__).with_name("labels.yaml").read_text())
LABELS = list(CATALOGUE)
STRUCTURE = ("clutter", "wall", "floor", "ceiling")  # the first labels; they are not objects
_LABEL_OF_WORD = {word: label for label, entry in CATALOGUE.items() for word in (label, *entry.get("also", ()))}
_MILLIMETRES = 1000


def label_of(word: str) -> str:
    return _LABEL_OF_WORD.get(word, "object")


@dataclass
class Item:
    """Holds one row of a layout. Its box is square to the room, and the floor is near zero."""

    label: str
    low: np.ndarray
    high: np.ndarray
    color: np.ndarray
    front: float | None = None  # the way that it faces, in radians

    @property
    def size(self) -> np.ndarray:
        return self.high - self.low

    @property
    def center(self) -> np.ndarray:
        return (self.low + self.high) / 2


@dataclass
class Scan:
    """Holds a labelled cloud, real or made up."""

    xyz: np.ndarray
    rgb: np.ndarray
    instance: np.ndarray  # each point's row of `labels`
    labels: list[str]


@dataclass
class Corpus:
    layouts: dict[str, list[Item]]
    scans: dict[str, Scan]  # each has a layout of the same name, with a row for each instance but the last
    models: dict[str, list[np.ndarray]]  # by label; each row has a position, a normal and a colour

    def without(self, rooms: list[str]) -> "Corpus":
        """Leave out these rooms, and other scans of them: scene0050_01 goes with scene0050_00."""
        places = {room.split("_")[0] for room in rooms}
        layouts = {name: items for name, items in self.layouts.items() if name.split("_")[0] not in places}
        return Corpus(layouts, {name: scan for name, scan in self.scans.items() if name in layouts}, self.models)

    def save(self, path: Path) -> None:
        layouts = {
            name: [[item.label, *(part.round(3).tolist() for part in (item.low, item.high, item.color)), item.front]
                   for item in items]
            for name, items in self.layouts.items()
        }  # fmt: skip
        index = {"layouts": layouts, "scans": list(self.scans), "models": {k: len(v) for k, v in self.models.items()}}
        arrays = {"index": np.frombuffer(json.dumps(index).encode(), np.uint8)}
        for name, scan in self.scans.items():
            arrays[f"{name}.xyz"] = (scan.xyz * _MILLIMETRES).round().astype(np.int16)
            arrays[f"{name}.rgb"] = scan.rgb.astype(np.uint8)
            arrays[f"{name}.instance"] = scan.instance.astype(np.int16)
        for label, models in self.models.items():
            arrays |= {f"{label}.{number}": model.astype(np.float16) for number, model in enumerate(models)}
        np.savez_compressed(path, **arrays)

    @classmethod
    def load(cls, path: Path) -> "Corpus":
        stored = np.load(path)
        index = json.loads(stored["index"].tobytes())
        layouts = {
            name: [Item(label, *map(np.array, parts), front) for label, *parts, front in rows]
            for name, rows in index["layouts"].items()
        }
        scans = {
            name: Scan(
                stored[f"{name}.xyz"].astype(np.float32) / _MILLIMETRES,
                stored[f"{name}.rgb"],
                stored[f"{name}.instance"],
                [*(item.label for item in layouts[name]), "clutter"],
            )
            for name in index["scans"]
        }
        models = {
            label: [stored[f"{label}.{number}"].astype(np.float32) for number in range(count)]
            for label, count in index["models"].items()
        }
        return cls(layouts, scans, models)
