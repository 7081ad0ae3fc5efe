"""Train detection/label_prior.npz, the classifier of labels from geometry, on ScanNet's true object tables.

Boxes are jittered, cut and dropped as a detector's are. One room in ten is held out, and its accuracy is printed.
Rooms of which the data has a scan or frames are left out, so that detection can be measured on them.
Afterwards, run training/fit_label_context.py and training/detector/calibrate.py, which build on it.
"""

import argparse
import os
from collections import Counter
from dataclasses import dataclass, replace
from importlib.resources import files
from pathlib import Path

import numpy as np
import torch
from terms import scannet_record
from torch import nn

from ground3d.detection.detector import vocabulary
from ground3d.detection.label_prior import NEIGHBOURS, above_floor, box_features, neighbour_features
from ground3d.geometry.box_array import BoxArray
from ground3d.io.tables import read_table
from ground3d.language.label_match import canonical_names

RECORD = scannet_record(
    "fit_label_prior.py", "the true tables of ScanNet's training rooms, less those that detection is measured on"
)
MIN_EXAMPLES = 8
STRUCTURE = {"wall", "floor", "ceiling"}
# Labels that name no kind of thing, or a part of the building or of another object.
VAGUE = {"object", "structure", "furniture", "machine", "block", "case", "stand", "tube", "lamp base", "closet wall"}
RENAMED = {
    "seat": "chair",
    "folded chair": "chair",
    "stack of chairs": "chair",
    "shower walls": "shower wall",
    "mailboxes": "mailbox",
    "closet doors": "closet door",
    "mini fridge": "refrigerator",
    "coffee kettle": "kettle",
    "bar": "grab bar",
    "handicap bar": "grab bar",
    "paper towel roll": "paper towel",
    "swiffer": "mop",
    "flip flops": "shoe",
    "shorts": "clothes",
    "keyboard piano": "piano",
    "bookshelves": "bookshelf",
    "storage container": "storage bin",
    "container": "storage bin",
    "bin": "storage bin",
    "water pitcher": "pitcher",
}
VARIANTS, EPOCHS, BATCH = 12, 3, 256  # an epoch goes through every variant of every room
PAIR_WIDTH, WIDTH = 32, 192


@dataclass
class Room:
    objects: BoxArray
    walls: BoxArray
    rgb: np.ndarray
    labels: list


class Network(nn.Module):
    """Computes in torch what `label_prior._forward` does in numpy."""

    def __init__(self, own, related, labels):
        super().__init__()
        self.pair, self.subject = nn.Linear(related, PAIR_WIDTH), nn.Linear(own, PAIR_WIDTH)
        self.relation = nn.Linear(PAIR_WIDTH, PAIR_WIDTH)
        self.first, self.second = nn.Linear(own + 2 * PAIR_WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH)
        self.dropout, self.output = nn.Dropout(0.2), nn.Linear(WIDTH, labels)

    def forward(self, own, related):
        pairs = (self.pair(related) + self.subject(own)[:, None]).relu()
        pairs = self.relation(pairs).relu() * related[:, :, :1]
        pooled = torch.cat([own, pairs.max(dim=1).values, pairs.sum(dim=1) / NEIGHBOURS], dim=1)
        return self.output(self.dropout(self.second(self.first(pooled).relu()).relu()))


def read_room(path):
    table = read_table(path, 20_000)
    floors = [item for item in table if item.label == "floor"]
    lowest = min(item.center[2] - item.size[2] / 2 for item in table)
    floor = max(floors, key=lambda item: item.size[0] * item.size[1]).center[2] if floors else lowest
    objects = [item for item in table if item.label not in STRUCTURE]
    walls = [item for item in table if item.label == "wall" and min(item.size[:2]) < 0.5]  # a thicker one is askew
    rgb = np.reshape([item.color or [np.nan] * 3 for item in objects], (-1, 3))
    labels = [RENAMED.get(item.label, item.label) for item in objects]
    return Room(above_floor(objects, floor), above_floor(walls, floor), rgb, labels)


def choose_labels(counts):
    """Return the names to learn, and the name of each of ScanNet's labels that has one."""
    groups = {}
    for label, _ in counts.most_common():
        if label not in VAGUE:
            groups.setdefault(canonical_names(label)[0], []).append(label)
    names = {
        key: key if key in labels else labels[0]
        for key, labels in groups.items()
        if sum(counts[label] for label in labels) >= MIN_EXAMPLES
    }
    names |= {canonical_names(name)[0]: name for name in vocabulary()}
    fitting = {label: [names[key] for key in canonical_names(label) if key in names] for label in counts.keys() - VAGUE}
    name_of = {label: fits[0] for label, fits in fitting.items() if fits and not label.endswith(tuple(STRUCTURE))}
    name_of |= {name: name for name in names.values()}
    return sorted(set(names.values())), name_of


def read_rooms(data):
    """Return the rooms to train on, those held out, and what `choose_labels` makes of them."""

    def room_number(path):
        return int(path.name.removeprefix("scene")[:4])

    measured = {room_number(path) for folder in ("scans", "frames") for path in (data / folder).glob("scene*")}
    training, held_out = [], []
    for path in sorted((data / "train/objects").glob("scene*.json")):
        if room_number(path) not in measured and len((room := read_room(path)).labels) > 1:
            (training if room_number(path) % 10 else held_out).append(room)
    return training, held_out, *choose_labels(Counter(label for room in training + held_out for label in room.labels))


def bounds(boxes):
    half = (boxes.length + 1j * boxes.width) / 2
    low, high = boxes.position - half, boxes.position + half
    return np.column_stack([low.real, low.imag, boxes.bottom]), np.column_stack([high.real, high.imag, boxes.top])


def from_bounds(low, high):
    return BoxArray.of((low + high) / 2, (high - low).clip(0.1), np.zeros(len(low)))


def cut(low, high, chance, least, random):
    """Return the boxes with some of their faces moved in, until as little as `least` of the side is left."""
    lost = (high - low) * random.uniform(0, 1 - least, low.shape) * (random.random(low.shape) < chance)
    from_below = random.random(low.shape) < 0.5
    return low + lost * from_below, high - lost * ~from_below


def as_detected(room, random):
    """Return the room with boxes, walls and colours as a detector might give them, and the neighbours it might find."""
    low, high = bounds(room.objects)
    count, roughness = len(low), random.uniform(0.1, 1)
    # A box that is turned to fit is tighter than the true one, which is square to the room.
    slack = (high - low)[:, :2].min(axis=1, keepdims=True) * random.uniform(0, 0.12, (count, 1)) * (1, 1, 0)
    slack *= random.random((count, 1)) < 0.3
    low, high = cut(low + slack, high - slack, 0.25 * roughness, 0.5, random)
    spread = roughness * (0.02 + 0.05 * (high - low))
    offset = (0, 0, random.normal(0, 0.025))
    low, high = (side + offset + spread * random.standard_t(5, low.shape) for side in (low, high))
    if random.random() < 0.5:  # taken down to the floor, for the legs that a scan misses
        low[:, 2] *= low[:, 2] > np.minimum(0.5, 0.7 * high[:, 2])

    is_small = (high - low).prod(axis=1) < 0.01
    found = random.random(count) < random.uniform(0.6, 1.1) * np.where(is_small, random.uniform(0.3, 1), 1)
    parts, joined = (np.flatnonzero(random.random(count) < share * roughness) for share in (0.5, 0.15))
    part_low, part_high = cut(low[parts], high[parts], 0.8, 0.15, random)
    partner = np.linalg.norm((low + high)[joined, None] - (low + high), axis=2).argsort(axis=1)[:, 1]
    neighbours = from_bounds(
        np.concatenate([low[found], part_low, np.minimum(low[joined], low[partner])]),
        np.concatenate([high[found], part_high, np.maximum(high[joined], high[partner])]),
    )
    walls = room.walls[random.random(len(room.walls)) < random.choice([0, 0.6, 0.9, 1], p=[0.15, 0.15, 0.3, 0.4])]
    rgb = room.rgb * np.exp(random.normal(0, 0.12) + random.normal(0, 0.03, 3) + random.normal(0, 0.1, (count, 1)))
    rgb[random.random(count) < 0.25] = np.nan
    return replace(room, objects=from_bounds(low, high), walls=walls, rgb=rgb), neighbours


def examples(rooms_and_neighbours, index_of):
    """Return the features of the boxes, those of their neighbours, and the indices of their labels, as tensors."""
    columns = []
    for room, neighbours in rooms_and_neighbours:
        targets = np.array([index_of.get(label, -1) for label in room.labels])
        boxes = room.objects[targets >= 0]
        related = neighbour_features(boxes, neighbours).astype(np.float16)
        related = np.pad(related, ((0, 0), (0, NEIGHBOURS - related.shape[1]), (0, 0)))
        own = box_features(boxes, room.walls, room.rgb[targets >= 0]).astype(np.float32)
        columns.append((own, related, targets[targets >= 0]))
    return [torch.from_numpy(np.concatenate(column)) for column in zip(*columns, strict=True)]


def train(own, related, targets, label_count):
    network = Network(own.shape[1], related.shape[2], label_count)
    batches = [rows for _ in range(EPOCHS) for rows in torch.randperm(len(own)).split(BATCH)]
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 6e-3, total_steps=len(batches), pct_start=0.1)
    for rows in batches:
        has_neighbours = torch.rand(len(rows), 1, 1) > 0.12
        loss = nn.functional.cross_entropy(network(own[rows], related[rows].float() * has_neighbours), targets[rows])
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
    return network.eval()


@torch.no_grad()
def report(name, network, own, related, targets):
    for given, scale in (("with", 1), ("without", 0)):
        logits = network(own, scale * related.float())
        hits = (logits.topk(5).indices == targets[:, None]).float().mean(dim=0)
        loss = nn.functional.cross_entropy(logits, targets)
        print(f"{len(own)} {name}, {given} neighbours: {hits[0]:.1%} right, {hits.sum():.1%} in five, loss {loss:.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, default=os.environ.get("GROUND3D_DATA", "../shared/data"))
    data = parser.parse_args().data
    torch.manual_seed(0)
    random = np.random.default_rng(0)

    training, held_out, labels, name_of = read_rooms(data)
    index_of = {label: labels.index(name) for label, name in name_of.items()}

    own, related, targets = examples((as_detected(room, random) for room in training * VARIANTS), index_of)
    network = train(own, related, targets, len(labels))
    print(f"{len(labels)} labels, {len(training)} tables to train on and {len(held_out)} held out")
    report("true boxes", network, *examples(((room, room.objects) for room in held_out), index_of))
    report("rough boxes", network, *examples((as_detected(room, random) for room in held_out), index_of))
    np.savez_compressed(
        files("ground3d.detection") / "label_prior.npz",
        labels=labels,
        counts=np.bincount(targets, minlength=len(labels)) // VARIANTS + 1,
        **RECORD,
        **{name: tensor.half().numpy() for name, tensor in network.state_dict().items()},
    )


if __name__ == "__main__":
    main()
