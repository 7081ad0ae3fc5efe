"""Judges from a table without scores whether its labels are a detector's guesses.

A detector that is unsure boxes one thing twice, splits it into parts, or gives it a label that
can't be right for its size. A logistic model weighs the share of objects that show each sign.
training/fit_label_trust.py fits it, and writes data/label_trust.yaml.
"""

from functools import cache, lru_cache
from importlib.resources import files
from weakref import WeakKeyDictionary

import numpy as np
import yaml

from ground3d.geometry.box_array import Array
from ground3d.language.label_match import canonical_names
from ground3d.scoring.scene_index import SceneIndex
from ground3d.scoring.weights import load_weights_file

SIGNS = ("doubled", "split", "misfit")

_MIN_OBJECTS = 8  # fewer are too few to judge by
_PRIOR_OBJECTS = 10  # sound objects added to each table, so that one oddity counts for little
_DOUBLED_IOU = 0.75
_PART_SHARE = 0.7  # of the smaller box that lies in the larger
_MISFIT_PENALTY = 6.5  # the log of how much rarer a size is than its label's usual one
_TYPED_STEP = 0.05  # metres; a box with sides in such round numbers was typed, not measured

_VERDICTS: WeakKeyDictionary[SceneIndex, bool] = WeakKeyDictionary()


def looks_detected(index: SceneIndex) -> bool:
    """Return whether the table's labels are more likely a detector's than true."""
    if index not in _VERDICTS:
        bias, weights = _model()
        _VERDICTS[index] = bool(bias + weights @ sign_shares(index) > 0)
    return _VERDICTS[index]


def sign_shares(index: SceneIndex) -> Array:
    """Return the share of objects with each of `SIGNS`. What a person named is left out."""
    is_judged = ~index.is_structure & ~index.is_named_by_person
    if is_judged.sum() < _MIN_OBJECTS:
        return np.zeros(len(SIGNS))
    near, volume = index.neighbours, index.boxes.volume
    shared_volume, iou = index.overlaps
    is_pair = is_judged[:, None] & is_judged[near]
    is_part = shared_volume > _PART_SHARE * np.minimum(volume[:, None], volume[near])
    has_same_label = index.label_rows[:, None] == index.label_rows[near]
    doubled = (is_pair & (iou > _DOUBLED_IOU)).any(axis=1)
    split = (is_pair & is_part & has_same_label).any(axis=1)
    misfit = is_judged & _is_misfit(index)
    return np.asarray(np.sum([doubled, split, misfit], axis=1) / (is_judged.sum() + _PRIOR_OBJECTS))


def _is_misfit(index: SceneIndex) -> Array:
    """Return which measured boxes are far from their label's size. An unknown label fits any.

    Height above the floor is left out, since a building has several floors.
    """
    usual = np.array([_usual_size(label) for label in index.labels])[index.label_rows]
    deviations = (index.size_features[:, :3] - usual[:, 0]) / usual[:, 1]
    penalty = 2.5 * np.log1p(deviations**2 / 4).sum(axis=1)  # Student's t, as in noun_match
    boxes = index.boxes
    steps = np.column_stack([boxes.length, boxes.width, boxes.height]) / _TYPED_STEP
    is_typed = (np.abs(steps - steps.round()) < 1e-4).all(axis=1)
    return np.asarray((penalty > _MISFIT_PENALTY) & ~is_typed)


@lru_cache(maxsize=32768)
def _usual_size(label: str) -> Array:
    """Return the means and deviations of a label's log sides, as (2, 3).

    Only the whole label counts: a "toy car" need not have the size of a car.
    """
    stats = load_weights_file("fitted").sizes.get(next(iter(canonical_names(label)), ""))
    if stats is None:
        return np.array([np.zeros(3), np.full(3, np.inf)])
    return np.array([stats[:3], np.maximum(stats[4:7], 0.05)])


@cache
def _model() -> tuple[float, Array]:
    stored = yaml.safe_load((files(__package__) / "data/label_trust.yaml").read_bytes())
    return stored["bias"], np.array([stored["weights"][sign] for sign in SIGNS])
