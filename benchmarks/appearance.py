"""Measure what the objects' embeddings add: words of appearance, nouns that no label has, and the time that they take.

The sentences are ScanRefer's whose target has a word of appearance, such as "leather", "open" or "light blue". The
absent nouns are in no vocabulary and in none of the rooms. A timed command has texts that were never embedded before.
"""

import argparse
import os
import tempfile
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
from detect_frames import ROOMS, covers, scene_of

from ground3d import Grounder, Scene
from ground3d.evaluation.queries import read_queries
from ground3d.language.looks import descriptions
from ground3d.language.parser import parse
from ground3d.scoring.scores import vocabulary_of
from ground3d.scoring.weights import load_weights_file

ABSENT = (
    *("surfboard", "lawn mower", "aquarium", "saxophone", "wheelbarrow", "pumpkin", "skateboard", "chainsaw"),
    *("birdcage", "traffic cone", "watermelon", "telescope", "sewing machine", "tricycle", "snow shovel", "kayak"),
    *("trampoline", "barbecue", "anvil", "chandelier", "motorcycle", "dog", "pizza", "hammock", "tennis racket"),
)
MATERIALS = ("leather", "plastic", "striped", "velvet", "wicker", "shiny", "padded", "floral", "marble", "mesh")
TIMED = {
    "one new text": "go to the {} armchair",
    "two new texts": "go to the {0} stool next to the {0} couch",
    "the most new texts": "the {0} bench by the {0} desk, near the {0} bag, under the {0} shelf, facing the {0} door",
}


def grounder_without_cue(folder):
    """Return a grounder with the default weights, except that words of appearance count for nothing."""
    weights, name = load_weights_file("fitted"), ("appearance", "resembles")
    path = Path(folder, "without_cue.yaml")
    replace(weights, coefficients=weights.coefficients | {name: 0 * weights.coefficients[name]}).save(path)
    return Grounder(weights=str(path), fallback=False)


def measure(scene, room, data, with_cue, without_cue):
    """Return the counts for one room, which add up over rooms."""
    truth, counts = Scene.load(objects=Path(data, f"objects/truth/{room}.json")).objects, Counter()
    for query in read_queries(Path(data, "queries/scanrefer_tune.json")):
        if query.room == room and descriptions(parse(query.text, vocabulary_of(scene)).target):
            target = truth.with_id(query.target_id)
            hit, plain_hit = (
                covers(g.ground(scene, query.text).candidates[0], target) for g in (with_cue, without_cue)
            )
            counts.update(sentences=1, hits=int(hit), plain_hits=int(plain_hit))
            counts.update(gained=int(hit > plain_hit), lost=int(hit < plain_hit))
    counts.update(with_cue.ground(scene, f"go to the {noun}").status for noun in ABSENT)
    return counts


def report(name, counts):
    total = max(counts["sentences"], 1)
    print(
        f"{name}: Acc@0.25 of {counts['sentences']} sentences is {counts['hits'] / total:.1%} with the cue and "
        f"{counts['plain_hits'] / total:.1%} without ({counts['gained']} gained, {counts['lost']} lost)\n"
        f"  absent nouns: {counts['found']} found, {counts['ambiguous']} ambiguous, {counts['not_found']} not found",
        flush=True,
    )


def report_times(scene, grounder):
    grounder.ground(scene, "go to the wavy chair")  # loads the model
    for name, command in {**TIMED, "cached texts": TIMED["one new text"]}.items():
        seconds = []
        for material in MATERIALS:
            start = time.perf_counter()
            grounder.ground(scene, command.format(material))
            seconds.append(time.perf_counter() - start)
        print(f"a command with {name}: median {1000 * np.median(seconds):.0f} ms, most {1000 * max(seconds):.0f} ms")
    print("Goal: under 300 ms on two cores.")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, default=os.environ.get("GROUND3D_DATA", "../shared/data"))
    parser.add_argument("--rooms", nargs="+", default=ROOMS[:2])
    parser.add_argument("--scenes", type=Path, help="Score ROOM.scene or .pkl here; save the others.")
    options = parser.parse_args()
    total, grounder = Counter(), Grounder(fallback=False)
    with tempfile.TemporaryDirectory() as folder:
        scenes = {room: scene_of(room, options.data, options.scenes or Path(folder)) for room in options.rooms}
        report_times(scenes[options.rooms[0]], grounder)
        for room, scene in scenes.items():
            counts = measure(scene, room, options.data, grounder, grounder_without_cue(folder))
            report(room, counts)
            total.update(counts)
    report("all", total)


if __name__ == "__main__":
    main()
