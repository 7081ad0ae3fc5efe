"""Train detection/label_context.npz, which revises a box's label by its neighbours' labels, on true object tables.

Run it after training/fit_label_prior.py, whose labels, rooms and rough boxes it uses.
"""

import argparse
import os
from collections import OrderedDict
from importlib.resources import files
from pathlib import Path

import numpy as np
import torch
from fit_label_prior import BATCH, EPOCHS, as_detected, read_rooms
from terms import scannet_record
from torch import nn

from ground3d.detection.label_context import PRIOR_WEIGHT, context_features
from ground3d.detection.label_prior import classify_boxes, known_labels

RECORD = scannet_record(
    "fit_label_context.py", "the true tables of ScanNet's training rooms, less those that detection is measured on"
)
VARIANTS, WIDTH = 4, 48
MIN_RECALL = 0.15  # the share of a distinctive label's held-out objects that get it as their first label
MIN_SIDE = 0.2  # metres; the median of a distinctive label's second longest side


def examples(rooms, index_of, random):
    """Return each rough box's first log-probabilities, its context, its label and its second longest side."""
    columns = []
    for room, neighbours in (as_detected(room, random) for room in rooms):
        targets = np.array([index_of.get(label, -1) for label in room.labels])
        boxes, no_colors = room.objects[targets >= 0], np.full((len(neighbours), 3), np.nan)
        objectness = random.uniform(0.3, 1, (len(neighbours), 1))
        around = objectness * np.exp(classify_boxes(neighbours, neighbours, room.walls, no_colors))
        first = classify_boxes(boxes, neighbours, room.walls, room.rgb[targets >= 0]).astype(np.float32)
        context = context_features(boxes, neighbours, around).astype(np.float32)
        sides = np.median([boxes.length, boxes.width, boxes.height], axis=0)
        columns.append((first, context, targets[targets >= 0], sides))
    return [torch.from_numpy(np.concatenate(column)) for column in zip(*columns, strict=True)]


def train(first, context, targets):
    hidden, output = nn.Linear(context.shape[1], WIDTH), nn.Linear(WIDTH, first.shape[1])
    network = nn.Sequential(OrderedDict(hidden=hidden, relu=nn.ReLU(), dropout=nn.Dropout(0.2), output=output))
    batches = [rows for _ in range(EPOCHS) for rows in torch.randperm(len(first)).split(BATCH)]
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.2)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 6e-3, total_steps=len(batches))
    for rows in batches:
        loss = nn.functional.cross_entropy(PRIOR_WEIGHT * first[rows] + network(context[rows]), targets[rows])
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
    return network.eval().requires_grad_(False)


def distinctive(network, first, context, targets, sides):
    """Yield the labels of large enough things that the classifier gets right often enough."""
    is_right = (PRIOR_WEIGHT * first + network(context)).argmax(dim=1) == targets
    for index, label in enumerate(known_labels()):
        rows = targets == index
        if rows.any() and is_right[rows].float().mean() >= MIN_RECALL and sides[rows].median() >= MIN_SIDE:
            yield label


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, default=os.environ.get("GROUND3D_DATA", "../shared/data"))
    training, held_out, _, name_of = read_rooms(parser.parse_args().data)
    torch.manual_seed(0)
    random, labels = np.random.default_rng(0), known_labels()
    index_of = {label: labels.index(name) for label, name in name_of.items() if name in labels}

    network = train(*examples(training * VARIANTS, index_of, random)[:3])
    first, context, targets, sides = examples(held_out * VARIANTS, index_of, random)
    for name, logits in (("before", first), ("after", PRIOR_WEIGHT * first + network(context))):
        right, loss = (logits.argmax(dim=1) == targets).float().mean(), nn.functional.cross_entropy(logits, targets)
        print(f"{len(first)} held-out rough boxes, {name}: {right:.1%} right, loss {loss:.2f}")
    chosen = list(distinctive(network, first, context, targets, sides))
    print(f"{len(chosen)} distinctive labels: {', '.join(chosen)}")
    np.savez_compressed(
        files("ground3d.detection") / "label_context.npz",
        distinctive=chosen,
        **RECORD,
        **{name: tensor.half().numpy() for name, tensor in network.state_dict().items()},
    )


if __name__ == "__main__":
    main()
