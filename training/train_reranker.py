"""Train scoring/data/reranker.safetensors. It needs the 'models' extra. Run it again to resume it.

It trains on DATA/train, in the true tables and in simulated ones. The rooms of `tune` give the detectors' mistakes that
are simulated, and the sentences on which the blend is calibrated. Empty WORK after a change to the parser, the cues,
the weights or the re-ranker's inputs.
"""

import argparse
import gc
import pickle
import subprocess
import sys
import zlib
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import partial
from multiprocessing import Pool
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp
from simulate_tables import SimulatedDetector
from terms import RERANKER_TERMS

from ground3d import Scene
from ground3d.evaluation.queries import read_queries
from ground3d.io.files import replacing
from ground3d.scoring.fitting.reranker_examples import common_words, examples_of
from ground3d.scoring.reranker.batch import padded
from ground3d.scoring.reranker.model import Reranker
from ground3d.scoring.reranker.network import WIDTH
from ground3d.scoring.reranker.tokens import MARKERS, PADDING, TokenTable, clause_entry
from ground3d.scoring.weights import load_weights_file, room_digest
from ground3d.world.objects import ObjectTable

SHIPPED = Path(__file__).parents[1] / "src/ground3d/scoring/data/reranker.safetensors"
NETWORKS = 2
WORD_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
# By detector: the share of each set's sentences that are also asked in a table simulated after it.
SHARES = {
    "predicted_labels": {"nr3d": 1, "scanrefer": 0.3, "sr3d": 0.2},
    "mask3d": {"nr3d": 0.3, "scanrefer": 1, "sr3d": 0.2},
    "ground3d": {"nr3d": 0.15, "scanrefer": 0.25, "sr3d": 0.2},
}
SENTENCES_PER_TABLE = 12
BARE_SHARE = 0.08  # of the sentences, whose true table loses its colours and walls, as users' tables often lack them
STRUCTURE = ("wall", "floor", "ceiling")
CALIBRATION = {
    "exact": [("nr3d_tune.csv", "truth"), ("scanrefer_tune.json", "truth")],
    "noisy": [("nr3d_tune.csv", "predicted_labels"), ("scanrefer_tune.json", "mask3d")],
}
WEIGHTS = load_weights_file("fitted")


def training_sentences(data):
    """Return (set, sentence, target id) by room. Sr3D says each thing in several ways, so half of it is enough."""
    rooms = defaultdict(list)
    for name, step in (("nr3d.csv", 1), ("sr3d.csv", 2), ("scanrefer.json", 1)):
        for query in read_queries(data / "train" / name)[::step]:
            rooms[query.room].append((Path(name).stem, query.text, query.target_id))
    return rooms


def table_of(data, folder, room):
    return Scene.load(objects=data / folder / f"{room}.json")


def simulated_detectors(data, work):
    """Learn each detector's mistakes in the rooms of `tune`. Our own is run on those that have a scan or frames."""
    rooms = sorted({query.room for name, _ in CALIBRATION["exact"] for query in read_queries(data / "queries" / name)})
    truth = {room: table_of(data, "objects/truth", room).objects for room in rooms}
    pairs = {
        name: [(truth[room], table_of(data, f"objects/{name}", room).objects) for room in rooms]
        for name in ("predicted_labels", "mask3d")
    }
    pairs["ground3d"] = []
    for source in (*sorted(data.glob("scans/*")), *sorted(data.glob("frames/*"))):
        if source.stem in truth:
            if not (table := work / f"{source.parent.name}/{source.stem}.json").exists():
                subprocess.run([sys.executable, "-m", "ground3d", "detect", source, "--out", table], check=True)
            pairs["ground3d"].append((truth[source.stem], Scene.load(objects=table).objects))
    return {name: SimulatedDetector(each) for name, each in pairs.items()}


@dataclass(frozen=True)
class ExampleWriter:
    """Writes one room's examples to a file, so that a later run need not make them again."""

    data: Path
    work: Path
    table: TokenTable
    detectors: dict

    def path(self, room):
        return self.work / "examples" / f"{room}.pickle"

    def write(self, room, sentences):
        examples = [
            example
            for scene, truth, chosen in self._scenes(room, sentences)
            for example in examples_of(scene, truth, [sentence[1:] for sentence in chosen], WEIGHTS, self.table)
        ]
        with replacing(self.path(room)) as file:
            pickle.dump(examples, file)

    def _scenes(self, room, sentences):
        """Yield each table in which sentences are asked, with its true table and those sentences."""
        random, truth = np.random.default_rng(zlib.crc32(room.encode())), table_of(self.data, "train/objects", room)
        sentences = [sentence for sentence in sentences if truth.objects.with_id(sentence[2])]
        furniture = ObjectTable(replace(item, color=None) for item in truth.objects if item.label not in STRUCTURE)
        is_bare = [random.random() < BARE_SHARE and bool(furniture.with_id(sentence[2])) for sentence in sentences]
        for scene, wanted in ((truth, False), (Scene(objects=furniture), True)):
            if chosen := [sentence for sentence, bare in zip(sentences, is_bare, strict=True) if bare == wanted]:
                yield scene, scene, chosen
        for name, shares in SHARES.items():
            shuffled = [sentences[number] for number in random.permutation(len(sentences))]
            chosen = [sentence for sentence in shuffled if random.random() < shares[sentence[0]]]
            for start in range(0, len(chosen), SENTENCES_PER_TABLE):
                if detected := self.detectors[name].detect(truth.objects, random):
                    yield Scene(objects=detected), truth, chosen[start : start + SENTENCES_PER_TABLE]


def word_vectors(table):
    """Return the principal components of a sentence model's embeddings of the tokens, to start from."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    texts = [entry.strip("<>").replace("_", " ") for entry in table.entries]
    pieces = AutoTokenizer.from_pretrained(WORD_MODEL)(texts, padding=True, return_tensors="pt")
    with torch.no_grad():
        states, mask = AutoModel.from_pretrained(WORD_MODEL)(**pieces).last_hidden_state, pieces["attention_mask"]
    vectors = ((states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)).numpy()
    directions, lengths, _ = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)
    components = (directions * lengths)[:, :WIDTH]
    components[PADDING] = 0
    return components / components.std() / 2


def train_network(paths, table, options, seed):
    """Train one network, on one core. Torch is imported here, since its threads would not survive a fork."""
    import torch

    from ground3d.scoring.fitting.reranker_training import Schedule, train

    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    gc.disable()  # or each collection would walk all the examples
    examples = [example for path in paths for example in pickle.loads(path.read_bytes())]
    gc.freeze()
    gc.enable()
    start, checkpoint = {"tokens": word_vectors(table)}, options.work / f"checkpoint-{seed}-{options.steps}.pt"
    return train(start, table, examples, Schedule(options.steps, seed=seed), partial(print, flush=True), checkpoint)


def calibrated_blend(reranker, data, sets):
    """Return the weights of network and scorer under which the right objects are likeliest."""
    examples = []
    for name, folder in sets:
        queries = read_queries(data / "queries" / name)
        for room in sorted({query.room for query in queries}):
            truth = table_of(data, "objects/truth", room)
            scene = truth if folder == "truth" else table_of(data, f"objects/{folder}", room)
            commands = [(query.text, query.target_id) for query in queries if query.room == room]
            examples += examples_of(scene, truth, commands, WEIGHTS, reranker.table)
    inputs = [example.inputs for example in examples]
    network = [logits for start in range(0, len(inputs), 64) for logits in reranker.logits(inputs[start : start + 64])]
    logits = np.stack([padded(network), padded([each.log_probabilities for each in inputs])], axis=-1).astype(float)
    is_candidate = padded([np.ones(len(each.entries)) for each in inputs])
    is_right = padded([example.credits > 0 for example in examples])

    def loss(blend):
        return np.mean(logsumexp(logits @ blend, 1, is_candidate) - logsumexp(logits @ blend, 1, is_right))

    return tuple(minimize(loss, [1.0, 0.0], bounds=[(0, 2)] * 2).x.round(2).tolist())


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DATA", help="The folder that make_splits.py wrote.")
    parser.add_argument("work", type=Path, metavar="WORK", help="A folder for 2 GB of examples, and the checkpoint.")
    parser.add_argument("--steps", type=int, default=16000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=SHIPPED)
    options = parser.parse_args()
    data, work, rooms = options.data, options.work, training_sentences(options.data)
    (work / "examples").mkdir(parents=True, exist_ok=True)

    texts = [text for sentences in rooms.values() for _, text, _ in sentences]
    labels = (item.label for room in rooms for item in table_of(data, "train/objects", room).objects)
    table = TokenTable([*MARKERS, *map(clause_entry, sorted(WEIGHTS.sections)), *common_words(texts, labels)])
    writer = ExampleWriter(data, work, table, simulated_detectors(data, work))
    if missing := [(room, sentences) for room, sentences in rooms.items() if not writer.path(room).exists()]:
        print(f"Scoring the sentences of {len(missing)} rooms.", flush=True)
        with Pool() as pool:
            pool.starmap(writer.write, missing, chunksize=8)
    seeds = range(options.seed, options.seed + NETWORKS)
    with Pool(NETWORKS) as pool:
        networks = pool.map(partial(train_network, list(map(writer.path, sorted(rooms))), table, options), seeds)
    source = f"{len(texts)} sentences of Nr3D, ScanRefer and Sr3D in {len(rooms)} training rooms of ScanNet"
    command = f"python training/train_reranker.py DATA WORK --steps {options.steps} --seed {options.seed}"
    digests = frozenset(map(room_digest, rooms))
    reranker = Reranker(networks, table, trained_on=source, terms=RERANKER_TERMS, command=command, rooms=digests)
    blends = {kind: calibrated_blend(reranker, data, sets) for kind, sets in CALIBRATION.items()}
    replace(reranker, **blends).save(options.out)
    print(f"Wrote {options.out}, with the blends {blends}.")


if __name__ == "__main__":
    main()
