"""Which way the speaker is looking. Nobody knows, so each heading gets features, and the scorer sums over them."""

import numpy as np

from ground3d.geometry.box_array import Array, BoxPairs, Rows, along, unit
from ground3d.geometry.walls import HEADINGS
from ground3d.scoring.cues.context import CueContext
from ground3d.scoring.scene_index import SceneIndex
from ground3d.scoring.weights import Features

Stated = dict[str, tuple[Rows, Array]]  # by role, the objects that the speaker may have meant and their probabilities

_DIAGONAL = np.arange(len(HEADINGS)) % 2.0


def outlook(s: CueContext, anchored: bool, stated: Stated) -> Features:
    """Features of each heading, which broadcast to (candidates, anchors, headings)."""
    looked_at = aspect(s.room, s.rows[:, 0, 0])[:, :, None]
    features: Features = {("view", "diagonal"): _DIAGONAL[None, None, None]}
    if not anchored:
        features["view", "of the object alone"] = looked_at
        features["view", "of its kind"] = _lineup(s, looked_at[:, :, 0])[:, :, None]
    else:
        kind = "sideways" if "left" in s.word or "right" in s.word else "in depth"
        features["view", f"of the object, {kind}"] = looked_at
        features["view", f"of the anchor, {kind}"] = aspect(s.room, s.anchor_rows[0, :, 0])[:, None]
    if stated:
        features = {name: values / 2 for name, values in features.items()}
    for role, (rows, chances) in stated.items():
        features["view", role] = _stance(s, rows, chances)[:, :, None]
    if s.robot and not stated:
        seen = s.anchor if anchored else s.it
        features["view", "from the robot"] = along(unit(seen.place - s.robot.place, 0.3), HEADINGS)[None]
    return features


def _lineup(s: CueContext, looked_at: Array) -> Array:
    """People say "the left one" of things that stand side by side before them."""
    pairs = s.among_peers
    nearby = s.peers * np.exp(-pairs.gap / 2)
    total = nearby.sum(axis=1, keepdims=True) + 0.05
    line = (nearby * unit(pairs.offset, 0.1) ** 2).sum(axis=1, keepdims=True) / total
    return np.concatenate([-along(line, HEADINGS**2)[None], nearby @ looked_at / total])


def _stance(s: CueContext, rows: Rows, chances: Array) -> Array:
    """The aspect of the object that the speaker names, and the direction from it to each candidate."""
    pairs = BoxPairs(s.it[:, :, 0], s.room.boxes[rows])
    share = chances * np.exp(-pairs.gap / 3) + 1e-12
    share /= share.sum(axis=1, keepdims=True)
    onwards = along((share * unit(pairs.offset, 0.7)).sum(axis=1, keepdims=True), HEADINGS)
    return np.concatenate([onwards[None], share @ aspect(s.room, rows)])


def aspect(room: SceneIndex, rows: Rows) -> Array:
    """(features, objects, headings); data/judged.yaml names the features."""
    return room.remembered(_aspect, rows).transpose(1, 0, 2)


def seated_heading(room: SceneIndex, rows: Rows) -> Array:
    """The way that someone on each seat looks at the table beside it; 0 if it is no seat or there is no table."""
    if not len(room.tables) or not room.is_seat[rows].any():
        return np.zeros(len(rows), complex)
    seats = room.boxes[rows]
    gaps = BoxPairs(seats[:, None], room.tables).floor_gap
    table = room.tables[gaps.argmin(axis=1)]
    offset = (table.place - seats.place) / table.axis
    # Cubing picks the side of the table that the seat is at.
    inwards = unit((offset.real / table.length) ** 3 + 1j * (offset.imag / table.width) ** 3) * table.axis
    return np.asarray(inwards * room.is_seat[rows] * np.exp(-gaps.min(axis=1) / 0.5))


def _aspect(room: SceneIndex, rows: Rows) -> Array:
    boxes, free = room.boxes[rows][:, None], room.clearance(rows)
    near = room.neighbours[rows]
    others = BoxPairs(room.boxes[near], boxes)
    furniture = ~room.is_structure[near] & (near != rows[:, None])

    backed = np.exp(-free / 0.4)
    room_to_stand = 1 - np.exp(-np.roll(free, len(HEADINGS) // 2, axis=1))
    outwards = along(unit(boxes.place - room.walls.outline.place, 1.0), HEADINGS)
    broadside = np.tanh(np.log(boxes.reach(HEADINGS * 1j) / boxes.reach(HEADINGS)))
    end_on = -broadside * room.is_deep[rows, None]
    seated = along(seated_heading(room, rows)[:, None], HEADINGS)
    cargo = _pull(others, furniture & _carries(others))
    visitors = -_pull(others, furniture & room.is_seat[near] & (others.floor_gap < 0.6) & ~room.is_seat[rows, None])
    on_carrier = -_pull(others, furniture & _carries(BoxPairs(others.other, others.one)))
    features = [backed, room_to_stand, outwards, broadside, backed * broadside, end_on, seated, cargo, visitors]
    return np.stack([*features, on_carrier, _blocked(others, furniture)], axis=1)


def _carries(pairs: BoxPairs) -> Array:
    """Whether the first of each pair lies on the second, as a pillow on a bed."""
    load, base = pairs.one, pairs.other
    within = (pairs.shared_footprint > load.footprint / 2) & (load.footprint < base.footprint / 2)
    return np.asarray(within & (load.bottom > base.bottom + 0.2) & (load.bottom < base.top + 0.2))


def _pull(others: BoxPairs, counted: Array) -> Array:
    """How far each heading leads from an object towards the neighbours that count."""
    total = (unit(others.offset, 0.2) * counted).sum(axis=1, keepdims=True)
    return along(total / np.maximum(counted.sum(axis=1, keepdims=True), 1), HEADINGS)


def _blocked(others: BoxPairs, furniture: Array) -> Array:
    """Whether something large stands where the speaker would."""
    boxes, large = others.other, others.one[..., None]
    spot = ((boxes.place - HEADINGS * (boxes.reach(HEADINGS) + 0.5))[:, None] - large.place) / large.axis
    inside = (np.abs(spot.real) < large.length / 2 + 0.15) & (np.abs(spot.imag) < large.width / 2 + 0.15)
    return np.asarray((inside & (furniture & (others.one.footprint > 0.4))[..., None]).any(axis=1))
