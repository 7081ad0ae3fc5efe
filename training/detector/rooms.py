"""Makes up training rooms: it furnishes a real layout with pieces, draws its walls and floor, and scans it."""

import math
from collections import defaultdict
from dataclasses import replace
from random import choice, choices, randint, random, uniform

import numpy as np

from training.detector import scanner
from training.detector.corpus import STRUCTURE, Corpus, Item, Scan
from training.detector.layouts import HUNG, LET_INTO_WALLS, Wall, facing, find_place, find_walls, resting_level, vary
from training.detector.noise import compiled, warp
from training.detector.parts import BACK, BOTTOM, FRONT, TOP, Shape, any_color
from training.detector.pieces import Pieces, place

_LOOSE_ON_FLOORS = {
    "chair", "office chair", "trash can", "recycling bin", "backpack", "bag", "box", "shoes", "suitcase", "stool",
    "storage bin", "laundry hamper", "basket", "bucket", "fan", "guitar", "person", "vacuum cleaner", "ball", "object",
    "lamp", "ottoman", "end table", "file cabinet", "mini fridge", "computer tower", "cart", "bicycle", "plant",
}  # fmt: skip
_LOOSE_ON_TOPS = {
    "box", "bag", "lamp", "laptop", "monitor", "keyboard", "telephone", "printer", "microwave", "coffee maker",
    "bottle", "cup", "tissue box", "plant", "object", "speaker", "toaster", "paper towel roll", "backpack", "paper",
    "kettle",
}  # fmt: skip
_INSET = {
    "sink",
    "dishwasher",
    "oven",
    "stove",
    "microwave",
    "range hood",
    "books",
    "mini fridge",
    "refrigerator",
    "rug",
}
_COUNTERS = {"counter", "kitchen counter"}
_MAX_SIDE = 9.0  # metres; a larger room is cropped
_REAL_ROOM_SHARE = 0.012  # for each real scan
_REAL_SURFACE_SHARE = 0.5


class Rooms:
    def __init__(self, corpus: Corpus):
        self._corpus, self._pieces = corpus, Pieces(corpus)
        self._layouts = [items for items in corpus.layouts.values() if any(item.label == "floor" for item in items)]
        self._worth = [_things_a_square_metre(items) ** 0.7 for items in self._layouts]
        self._by_label = defaultdict(list)
        for items in self._layouts:
            for item in items:
                self._by_label[item.label].append(item)
        self._loose = [
            item
            for label in sorted(_LOOSE_ON_FLOORS | _LOOSE_ON_TOPS)
            for item in self._by_label[label][:150]
            if label in (_LOOSE_ON_TOPS if item.low[2] > 0.3 else _LOOSE_ON_FLOORS) and item.size.max() < 1.9
        ]

    def draw(self) -> Scan:
        """Return a room. The more real scans there are, the more often it is one of them."""
        is_real = random() < min(_REAL_ROOM_SHARE * len(self._corpus.scans), 0.15 + len(self._corpus.scans) / 1000, 0.8)
        return (
            self.real(choice(list(self._corpus.scans)))
            if is_real
            else self.made_up(choices(self._layouts, self._worth)[0])
        )

    def made_up(self, layout: list[Item]) -> Scan:
        items = _cropped(vary(layout, self._by_label, self._loose))
        walls = find_walls(items)
        lows, highs = np.array([item.low for item in items]), np.array([item.high for item in items])
        groups, openings = [], []
        for row, item in enumerate(items):
            if item.label in ("wall", "floor", "ceiling"):
                groups.append(None)
                continue
            front, wall = facing(item, items, walls)
            if wall and item.label in HUNG and item.size[wall.axis] < 0.25:
                items[row] = item = _hung_on(wall, item)
            groups.append(self._pieces.fill(item, front, resting_level(item, lows, highs)))
            if item.label in HUNG | LET_INTO_WALLS:
                openings.append(_opening(item))
            elif item.size.min() > 0.12:
                openings.append(np.array([item.low + 0.05, item.high - 0.05]))
        for row, item in enumerate(items):
            if item.label == "wall":
                own = [self._wall(wall) for wall in walls if wall.item is item]
                boxes = np.reshape(openings, (-1, 2, 3))
                is_near = ((boxes[:, 0] < item.high + 0.1) & (boxes[:, 1] > item.low - 0.1)).all(axis=1)
                groups[row] = _outside(np.concatenate(own), boxes[is_near])
            elif groups[row] is None:
                groups[row] = self._level_surface(item)
        _make_room_for_insets(items, groups)

        points = np.concatenate(groups)
        instance = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
        seen = scanner.scan(points, _eyes(items, walls))
        points, instance = points.take(seen, axis=0), instance[seen]
        kept = np.flatnonzero(scanner.degrade(points))
        points = points.take(kept, axis=0)
        return Scan(points[:, :3], points[:, 6:], instance[kept], [item.label for item in items])

    def real(self, name: str) -> Scan:
        """Return a real scan, bent a little, with its objects recoloured and others pasted in."""
        scan, items = self._corpus.scans[name], list(self._corpus.layouts[name])
        gains = np.exp(
            np.random.normal(0, 0.2, (len(scan.labels), 1)) + np.random.normal(0, 0.06, (len(scan.labels), 3))
        )
        gains[[label == "wall" for label in scan.labels]] = 1
        points = np.column_stack([scan.xyz, np.zeros_like(scan.xyz), scan.rgb * gains[scan.instance]]).astype(
            np.float32
        )
        is_gone = [label not in STRUCTURE and random() < 0.1 for label in scan.labels]
        kept = ~np.array(is_gone)[scan.instance]
        groups, instance, labels = [points[kept]], [scan.instance[kept]], list(scan.labels)
        for _ in range(randint(0, 10)):
            if item := find_place(choice(self._loose), items):
                piece = self._pieces.fill(item, randint(0, 3) * math.pi / 2, None)
                groups.append(piece[piece[:, 5] > -0.3])
                instance.append(np.full(len(groups[-1]), len(labels)))
                labels.append(item.label)
                items.append(item)
        points = np.concatenate(groups)
        warp(points, uniform(0, 0.025), uniform(0.6, 1.5), uniform(0, 50))
        kept = scanner.degrade(points)
        return Scan(points[kept, :3], points[kept, 6:], np.concatenate(instance)[kept], labels)

    def _wall(self, wall: Wall) -> np.ndarray:
        item, along = wall.item, 1 - wall.axis
        bottom = item.low[2] if item.low[2] > 0.25 else 0.0
        length, height = item.size[along], max(item.high[2] - bottom, 0.1)
        points = None
        if random() < _REAL_SURFACE_SHARE:
            points = self._pieces.stretched(item, np.array([length, uniform(0.05, 0.15), height]))
        if points is None:
            shape = Shape((length, 0, height), item.color.tolist())
            skirting = choice([0, uniform(0.06, 0.15), uniform(0.06, 0.15), uniform(0.8, 1.3) * (random() < 0.4)])
            skirting = min(skirting, height / 2) * (bottom == 0)
            shape.box(0, length, -0.01, 0, skirting, height, faces=FRONT, pattern=choice([0, 0, uniform(0, 0.15)]))
            if skirting:
                shape.box(0, length, 0, 0.012, 0, skirting, choice([shape.tone(0.8), any_color()]), faces=FRONT)
            if random() < 0.15:  # its other side, as a map of several rooms has it
                shape.box(0, length, -uniform(0.08, 0.25), 0, 0, height, faces=BACK)
            for _ in range(choice([0, 0, 1, 3])):  # sockets, notices and ducts that nobody labelled
                x, z, wide = uniform(0, length), uniform(0, height), uniform(0.05, 0.25)
                shape.box(
                    x,
                    min(x + wide, length),
                    0,
                    uniform(0.01, 0.04),
                    z,
                    min(z + uniform(0.05, 0.25), height),
                    shape.tone(0.7),
                )
            points = shape.points()
            points[:, 3:6] = 0  # its side is only a guess
        else:
            points[:, 1] -= np.median(points[:, 1])
        center = item.center
        center[wall.axis] = wall.position
        yaw = wall.axis * math.pi / 2 + math.pi * (wall.sign < 0) - math.pi / 2
        place(points, length / 2, 0, random() < 0.5, yaw, center[0], center[1], bottom)
        return points

    def _level_surface(self, item: Item) -> np.ndarray:
        is_floor = item.label == "floor"
        shape = Shape(item.size.tolist(), item.color.tolist())
        z = 0.0 if is_floor else item.center[2]
        shape.box(item.low[0], item.high[0], item.low[1], item.high[1], z - 0.004, z, faces=TOP if is_floor else BOTTOM,
                  pattern=choice([0, uniform(0, 0.25)]), worn=0 if is_floor else uniform(0, 0.6))  # fmt: skip
        return shape.points()


def _things_a_square_metre(items: list[Item]) -> float:
    """Return about how much a room teaches for the time that a step spends on its walls and its furniture."""
    area = max(item.size[0] * item.size[1] for item in items)
    return (1 + len({item.label for item in items})) / (area + 8)


def _cropped(items: list[Item]) -> list[Item]:
    """Return the part of a large layout that lies around one of its things."""
    middle = choice(items).center
    low, high = middle - _MAX_SIDE / 2, middle + _MAX_SIDE / 2
    if max(item.size.max() for item in items) < _MAX_SIDE:
        return items
    inside = [item for item in items if (item.high > low + 0.3).all() and (item.low < high - 0.3).all()]
    return [replace(item, low=np.maximum(item.low, low), high=np.minimum(item.high, high)) for item in inside]


def _hung_on(wall: Wall, item: Item) -> Item:
    low, high = item.low.copy(), item.high.copy()
    face = wall.position + wall.sign * uniform(0.005, 0.045)
    low[wall.axis], high[wall.axis] = sorted((face, face - wall.sign * 0.035))
    return replace(item, low=low, high=high)


def _opening(item: Item) -> np.ndarray:
    """Return the box in which there is no wall, because a door or a picture is there."""
    reach = np.zeros(3)
    reach[int(item.size[1] < item.size[0])] = 0.22
    return np.array([item.low - reach, item.high + reach])


def _make_room_for_insets(items: list[Item], groups: list[np.ndarray]) -> None:
    """Cut a sink out of its counter, an oven out of its cabinets, and so on."""
    insets = [item for item in items if item.label in _INSET | _COUNTERS]
    if not insets:
        return
    boxes = np.array([[item.low, item.high] for item in insets])
    boxes[[item.label == "sink" for item in insets], 1, 2] += 0.1
    volumes = np.array([0 if item.label in _COUNTERS else item.size.prod() for item in insets])
    is_counter, is_rug = volumes == 0, np.array([item.label == "rug" for item in insets])
    for row, item in enumerate(items):
        cuts = ((boxes[:, 0] < item.high) & (boxes[:, 1] > item.low)).all(axis=1) & (is_rug == (item.label == "floor"))
        cuts &= np.where(is_counter, "cabinet" in item.label and item.low[2] < 0.5, volumes < item.size.prod())
        if item.label in _COUNTERS:
            cuts |= np.array([inset.label in ("sink", "stove") for inset in insets])
        if cuts.any() and item.label not in ("wall", "sink"):
            groups[row] = _outside(groups[row], boxes[cuts])


def _eyes(items: list[Item], walls: list[Wall]) -> np.ndarray:
    """Return places from which a person or a robot might scan the room: before its things, and inside none."""
    lows, highs = np.array([item.low for item in items]), np.array([item.high for item in items])
    floor = max(items, key=lambda item: (item.label == "floor") * item.size[0] * item.size[1])
    is_robot = random() < 0.1
    heights = np.random.uniform(*((0.5, 1.2) if is_robot else (1.1, 1.8)), 120)
    inset = np.minimum(0.4, floor.size[:2] / 3)
    eyes = np.column_stack([np.random.uniform(floor.low[:2] + inset, floor.high[:2] - inset, (120, 2)), heights])
    is_solid = np.array([item.label not in ("floor", "ceiling", "wall") for item in items])
    below = eyes[:, None] - (0, 0, 0.6)
    cost = ((below > lows - 0.15) & (below < highs + 0.15)).all(axis=2) @ is_solid.astype(float)
    for wall in walls:
        ahead, along = wall.sign * (eyes[:, wall.axis] - wall.position), eyes[:, 1 - wall.axis]
        is_beside = (along > wall.item.low[1 - wall.axis]) & (along < wall.item.high[1 - wall.axis])
        cost += is_beside * (ahead < 0.35) * np.where(ahead > -0.35, 1, 0.4)
    count = int(np.clip(floor.size[0] * floor.size[1] * uniform(0.15, 0.45) + randint(3, 6), 5, 14))
    gaps = np.linalg.norm((np.maximum(lows - eyes[:, None], eyes[:, None] - highs)[..., :2]).clip(0), axis=2)
    cost += 0.3 * (np.where(is_solid, gaps, 3).min(axis=1) - 0.8).clip(0)
    chosen = []
    for _ in range(count):  # each keeps the next ones away
        chosen.append(eyes[cost.argmin()])
        cost += 1.5 * np.exp(-np.linalg.norm((eyes - chosen[-1])[:, :2], axis=1) / 0.9)
    return np.array(chosen)


@compiled
def _outside(points, boxes):
    """Return the points that lie in none of the boxes, which are (N, 2, 3)."""
    kept = np.ones(len(points), np.bool_)
    for box in boxes:
        for row in range(len(points)):
            is_inside = True
            for axis in range(3):
                is_inside &= box[0, axis] < points[row, axis] < box[1, axis]
            kept[row] &= not is_inside
    return points[kept]
