"""Reads predicted instances in the format of ScanNet's benchmark, which Mask3D exports.

A text file has a line for each: its mask's path, a label id and a score. A mask has a 0 or a 1 for each point.
"""

from dataclasses import replace
from importlib.resources import files
from math import isfinite
from pathlib import Path
from typing import NamedTuple

import numpy as np
import yaml

from ground3d.errors import InputError
from ground3d.geometry.arrays import Indices, Mask
from ground3d.geometry.cloud import Cloud
from ground3d.io.files import reading
from ground3d.io.scannet import object_of_points
from ground3d.io.tables import check_object_count
from ground3d.settings import SceneSettings
from ground3d.world.objects import ObjectTable

_SAME_MASK_IOU = 0.8  # IoU. Mask3D lists one mask several times, once for each likely label
_MAX_LINE_BYTES, _MAX_VALUE_BYTES = 1000, 30  # of the list of masks, and of a mask
_MIN_SCORE = 0.1


class _Prediction(NamedTuple):
    mask: Path
    label_id: int
    score: float


def is_predictions(path: Path) -> bool:
    if path.suffix.lower() != ".txt":
        return False
    with reading(path) as file:
        return b"[" not in file.read(8)  # a JSON table starts with "[", whatever its name


def read_predictions(path: Path, cloud: Cloud, settings: SceneSettings) -> ObjectTable:
    """Return an object for each distinct mask. Its id is the line of its best-scored prediction, from 0."""
    predictions = _read_list(path, settings.max_objects)
    classes: dict[str, dict[int, str]] = yaml.safe_load((files(__package__) / "scannet_classes.yaml").read_bytes())
    label_ids, chosen = {prediction.label_id for prediction in predictions}, settings.mask_classes
    if chosen == "auto":
        chosen = "scannet20" if label_ids <= classes["scannet20"].keys() else "scannet200"
    if unknown := label_ids - classes[chosen].keys():
        raise InputError(f"{path}: {min(unknown)} is no label id of {chosen} (setting 'mask_classes').")
    instances: list[tuple[int, Indices, dict[str, float]]] = []
    for number, prediction in sorted(enumerate(predictions), key=lambda entry: -entry[1].score):
        mask = _read_mask(prediction.mask, len(cloud))
        size, label = int(mask.sum()), classes[chosen][prediction.label_id]
        for _, rows, scores in instances:
            if (shared := mask[rows].sum()) >= _SAME_MASK_IOU * (size + len(rows) - shared):
                scores.setdefault(label, prediction.score)
                break
        else:
            if size and prediction.score >= _MIN_SCORE:
                instances.append((number, np.flatnonzero(mask), {label: prediction.score}))
    return ObjectTable(
        replace(object_of_points(number, next(iter(scores)), cloud, rows), scores=tuple(scores.items()))
        for number, rows, scores in sorted(instances, key=lambda instance: instance[0])
    )


def _read_list(path: Path, max_objects: int) -> list[_Prediction]:
    with reading(path, _MAX_LINE_BYTES * (max_objects + 1000)) as file:
        lines = [line for line in file.read().decode("utf-8-sig", errors="replace").splitlines() if line.strip()]
        check_object_count(len(lines), max_objects)
        predictions = []
        for number, line in enumerate(lines, start=1):
            try:
                mask, label_id, score = line.strip().rsplit(maxsplit=2)
                predictions.append(_Prediction(path.parent / mask, int(label_id), float(score)))
                if not isfinite(float(score)):
                    raise ValueError(score)
            except ValueError:
                raise InputError(
                    f"Line {number} is not like 'pred_mask/room_0.txt 5 0.93': a mask, a label id and a score."
                ) from None
        return predictions


def _read_mask(path: Path, points: int) -> Mask:
    with reading(path, _MAX_VALUE_BYTES * points + 10_000_000) as file:
        try:
            values = np.loadtxt(file, encoding="utf-8-sig", ndmin=1).ravel()
        except ValueError:
            raise InputError("A mask has a 0 or a 1 on each line.") from None
        if len(values) != points:
            raise InputError(
                f"The mask has {len(values):,} values and the cloud {points:,} points. Give the mask's own cloud."
            )
        return np.asarray(values != 0)
