"""Varies a real room's layout, and works out what its table leaves unsaid: where walls lie, and how things face."""

import math
from dataclasses import dataclass, replace
from random import choice, gauss, randint, random, uniform

import numpy as np

from training.detector.corpus import STRUCTURE, Item

SEATS = {"chair", "office chair", "armchair", "stool"}
TABLES = {"table", "desk", "coffee table", "counter", "kitchen counter", "kitchen island", "piano"}
HUNG = {"picture", "whiteboard", "blackboard", "bulletin board", "mirror", "sign", "light switch"}
LET_INTO_WALLS = {
    "door",
    "closet door",
    "doorframe",
    "window",
    "blinds",
    "closet",
    "shower wall",
    "shower",
    "fireplace",
}
_DEEPER_THAN_WIDE = {"bed", "toilet", "computer tower", "file cabinet", "stairs"}
_SUPPORTS = TABLES | {"bed", "couch", "dresser", "nightstand", "cabinet", "end table", "file cabinet", "tv stand"}
_MAX_WALL_THICKNESS = 0.6  # metres; a thicker box holds a corner or a slanted wall
_QUARTER = math.pi / 2


@dataclass
class Wall:
    """Holds an upright plane. It crosses `axis` at `position`, and its face looks along that axis if `sign` is 1."""

    item: Item
    axis: int
    position: float
    sign: int

    def gap_to(self, item: Item) -> float:
        """Return the distance to an item's box, or infinity if the item is not before this stretch of wall."""
        along, own = 1 - self.axis, self.item
        if item.high[along] < own.low[along] - 0.15 or item.low[along] > own.high[along] + 0.15:
            return math.inf
        return max(item.low[self.axis] - self.position, self.position - item.high[self.axis], 0)


def vary(layout: list[Item], by_label: dict[str, list[Item]], loose: list[Item]) -> list[Item]:
    """Return the layout with things dropped, resized, recoloured and added, so that it can't be learnt by heart."""
    items, dropped = [], choice([0, 0.05, 0.15])
    stretch = np.array([uniform(0.92, 1.08), uniform(0.92, 1.08), 1])
    palette = {item.label: choice(by_label[item.label]).color for item in layout if random() < 0.5}
    for item in layout:
        if random() < (0.4 if item.label == "ceiling" else 0 if item.label in STRUCTURE else dropped):
            continue
        low, high = item.low * stretch, item.high * stretch
        if item.label not in STRUCTURE:
            size = high - low
            shift = np.array([gauss(0, 0.06), gauss(0, 0.06), 0]) * (item.label in SEATS)
            low = low + shift + size.clip(max=1) * (gauss(0, 0.03), gauss(0, 0.03), 0)
            high = high + shift + size.clip(max=1) * (gauss(0, 0.03), gauss(0, 0.03), gauss(0, 0.025))
        items.append(Item(item.label, low, high, palette.get(item.label, item.color), item.front))
    for _ in range(randint(0, 8)):
        extra = choice(loose)
        if random() < 0.35 and extra.size.max() < 0.45:
            extra = replace(extra, label="clutter")
        if placed := find_place(extra, items):
            items.append(placed)
    return items


def find_place(extra: Item, items: list[Item]) -> Item | None:
    """Move a loose thing onto a piece of furniture, or to the floor beside one. Return None if there is no room."""
    solid = [item for item in items if item.label not in ("floor", "ceiling")]
    floors = [item for item in items if item.label == "floor"]
    if not solid or not floors:
        return None
    lows, highs, size = np.array([item.low for item in solid]), np.array([item.high for item in solid]), extra.size
    for _ in range(6):
        host = choice(solid)
        if extra.low[2] > 0.3:
            if host.label not in _SUPPORTS - {"bed", "couch"} or (host.size[:2] < size[:2]).any():
                continue
            low = np.array([*(uniform(host.low[k], host.high[k] - size[k]) for k in (0, 1)), host.high[2] - 0.03])
        else:
            low = np.array([*(uniform(host.low[k] - size[k], host.high[k]) for k in (0, 1)), 0])
            axis, gap = randint(0, 1), uniform(0, 0.25)
            low[axis] = choice([host.high[axis] + gap, host.low[axis] - size[axis] - gap])
        is_indoors = (low[:2] > floors[0].low[:2]).all() and ((low + size)[:2] < floors[0].high[:2]).all()
        if is_indoors and not ((low + 0.04 < highs) & (low + size - 0.04 > lows)).all(axis=1).any():
            return Item(extra.label, low, low + size, extra.color)
    return None


def find_walls(items: list[Item]) -> list[Wall]:
    things = [item for item in items if item.label not in STRUCTURE] or items
    centers = np.array([item.center for item in things])
    walls = []
    for item in items:
        if item.label != "wall":
            continue
        size, center = item.size, item.center
        weights = 1 / (0.5 + np.abs(centers - center)[:, :2].sum(axis=1))
        thin = int(size[1] < size[0])
        for axis in (thin,) if size[thin] < _MAX_WALL_THICKNESS else (0, 1):
            sign = 1 if weights @ np.tanh(2 * (centers[:, axis] - center[axis])) > 0 else -1
            position = center[axis] - sign * max(0, size[axis] / 2 - 0.12)
            wall = Wall(item, axis, position, sign)
            # Most of what stands against a wall stands before it.
            against = [thing for thing in things if thing.label not in LET_INTO_WALLS and wall.gap_to(thing) < 0.1]
            backs = [
                min(sign * (thing.low[axis] - position), sign * (thing.high[axis] - position)) for thing in against
            ]
            if backs:
                wall.position += sign * float(np.clip(np.median(backs), -min(size[axis] / 2, 0.12), 0.04))
            walls.append(wall)
    return walls


def facing(item: Item, items: list[Item], walls: list[Wall]) -> tuple[float, Wall | None]:
    """Return the way that an item faces, and the wall that it backs onto, if any."""
    size, center = item.size, item.center
    back_axis = int(size[1] < size[0]) if item.label not in _DEEPER_THAN_WIDE else int(size[1] > size[0])
    oblong = min(abs(math.log((size[0] + 0.02) / (size[1] + 0.02))), 1.5)
    costs = [wall.gap_to(item) + oblong * (wall.axis != back_axis) for wall in walls]
    wall = walls[int(np.argmin(costs))] if costs and min(costs) < 0.45 else None
    if item.front is not None:
        return item.front, wall
    if item.label in SEATS:
        tables = [other for other in items if other.label in TABLES]
        offsets = [center[:2].clip(other.low[:2], other.high[:2]) - center[:2] for other in tables]
        if offsets and np.hypot(*(offset := min(offsets, key=lambda each: each @ each))) < 0.7:
            if not offset.any():  # it is pushed under the table, so it faces away from the nearest edge
                table = next(table for table, each in zip(tables, offsets, strict=True) if not each.any())
                edge = np.argmin([*(center - table.low)[:2], *(table.high - center)[:2]])
                return edge * _QUARTER, None
            return math.atan2(offset[1], offset[0]), None
    if wall:
        return wall.axis * _QUARTER + math.pi * (wall.sign < 0), wall
    middle = np.mean([other.center[back_axis] for other in items])
    return back_axis * _QUARTER + math.pi * (center[back_axis] > middle), None


def resting_level(item: Item, lows: np.ndarray, highs: np.ndarray) -> float | None:
    """Return the height at which the other boxes rest on an item, if any do."""
    if item.label not in _SUPPORTS:
        return None
    centers = (lows + highs)[:, :2] / 2
    is_over = ((centers > item.low[:2]) & (centers < item.high[:2])).all(axis=1)
    rests = is_over & (lows[:, 2] > max(item.low[2] + 0.02, 0.33)) & (lows[:, 2] < item.high[2] + 0.03)
    rests &= (highs - lows)[:, 2] < 0.7
    return float(np.median(lows[rests, 2])) if rests.any() else None
