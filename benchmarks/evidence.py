"""Measure what `hybrid` shows a VLM, beside `rdt`, on the Nr3D queries of the `tune` rooms that have scans.

    python benchmarks/evidence.py DATA [--vocabulary qwen.tiktoken] [--parts views fusion calls votes recall]

DATA is the evaluation data's folder. With Qwen's vocabulary and tiktoken, tokens are counted; without, estimated.
No VLM is run. `rdt` gets z-buffer depth, and our parser's reading of each sentence.
"""

import argparse
import base64
import os
import time
from collections import defaultdict
from functools import cache
from numbers import Integral
from pathlib import Path

import numpy as np
from evidence_checker import Truth, check_hybrid, check_rdt
from evidence_fusion import NOISES, depth_orders, shortlist_for
from hybrid_votes import simulate

from ground3d import Grounder, Scene
from ground3d.evaluation.queries import read_queries
from ground3d.grounding.modes.paper_prompt import matching_labels
from ground3d.language.label_match import match_label
from ground3d.vlm.chat import estimate_tokens

PARTS = ("views", "fusion", "calls", "votes", "recall")
QWEN_PIECES = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
PERCENTILES = ("median", 50), ("95th percentile", 95), ("most", 100)
CHAT_FRAME = 13  # tokens around a system and a user message, with the start of the reply


def token_counter(vocabulary):
    if not vocabulary:
        return estimate_tokens
    import tiktoken

    ranks = {base64.b64decode(token): int(rank) for token, rank in map(str.split, vocabulary.read_text().splitlines())}
    encode = tiktoken.Encoding("qwen", pat_str=QWEN_PIECES, mergeable_ranks=ranks, special_tokens={}).encode

    def count(question):
        pictures = sum(round(image.shape[0] / 28) * round(image.shape[1] / 28) + 2 for image in question.images)
        return len(encode(question.system)) + len(encode(question.text)) + pictures + CHAT_FRAME

    return count


def cases_of(data, split, tables):
    @cache
    def scene(room):
        scan = data / f"scans/{room}.ply"
        return Scene.load(scan if scan.is_file() else None, data / f"objects/{tables}/{room}.json")

    return [(scene(query.room), query) for query in read_queries(data / f"queries/nr3d_{split}.csv")]


def table(title, columns):
    def cell(value):
        return f"{value:11,.{0 if value >= 1000 or isinstance(value, Integral) else 1 if value >= 10 else 2}f}"

    print(f"\n{title:66}" + "".join(f"{name:>11}" for name in columns))
    for row in next(iter(columns.values())):
        print(f"  {row:64}" + "".join(cell(column[row]) for column in columns.values()), flush=True)


def views(data, cases, mode, count_tokens):
    grounder, figures = Grounder(mode=mode, depth="zbuffer"), defaultdict(list)
    geometric, seconds, cpu_seconds = Grounder(), [], []
    for scene, query in {query.room: (scene, query) for scene, query in cases}.values():
        grounder.evidence(scene, query.text)  # what is kept for each scene is timed in render.py
    for scene, query in cases:
        start, cpu_start = time.perf_counter(), time.process_time()
        evidence = grounder.evidence(scene, query.text)
        seconds.append(time.perf_counter() - start)
        cpu_seconds.append(time.process_time() - cpu_start)
        truth, xyz = Truth(data / f"objects/truth/{query.room}.json"), scene.cloud.xyz
        target, labels = scene.objects.with_id(query.target_id), {item.label for item in scene.objects}
        # The same for both modes: objects with the target's label, or with one that the sentence names as an anchor.
        wanted = {target.label}.union(*(matching_labels(name, labels) for name in evidence.parse.anchors))
        company = [item.id for item in scene.objects if item.label in wanted and item is not target]
        areas = [truth.pixels(target.id, xyz, view) for view in evidence.views]
        shown = (view for view, area in zip(evidence.views, areas, strict=True) if area >= 300)
        together = any(truth.pixels(key, xyz, view) >= 300 for view in shown for key in company)
        figures["target covers 10,000 pixels of a view, %"].append(100 * (max(areas) >= 10_000))
        figures["a view has it with an anchor or rival, 300 pixels of each, %"].append(100 * together)
        figures["pixels a query"].append(sum(view.point_index.size for view in evidence.views))
        figures["prompt tokens of the call that chooses"].append(count_tokens(evidence.question))
        verdicts, separated = check_hybrid(truth, evidence) if mode == "hybrid" else check_rdt(truth, evidence, xyz)
        figures["sentences that are true, %"] += [100 * holds for holds in verdicts]
        spatial = geometric.ground(scene, query.text).anchors or "view_dependent" in query.subsets
        if spatial and len(evidence.shortlist) > 1:
            apart = [100 * (key in separated) for key in evidence.shortlist]
            figures["candidates of spatial queries truly set against a rival, %"] += apart
    return {name: np.mean(values) for name, values in figures.items()} | {
        "most prompt tokens": max(figures["prompt tokens of the call that chooses"]),
        "sentences": len(figures["sentences that are true, %"]),
        **{f"ms a query, {name}": 1000 * np.percentile(seconds, at) for name, at in PERCENTILES},
        **{f"CPU ms, {name}": 1000 * np.percentile(cpu_seconds, at) for name, at in PERCENTILES},
    }


def calls(cases, labels="exact"):
    asked, wrong = [], []
    for scene, query in cases:
        shortlist = shortlist_for(scene, query.text, labels)
        asked.append(shortlist.needs_vlm)
        wrong.append(shortlist.scores.ranking[0][0].id != query.target_id)
    return {
        "queries": len(cases),
        "calls a query": np.mean(asked),
        "geometry's errors": sum(wrong),
        "of those, asked about, %": 100 * np.mean(asked, where=wrong),
    }


def votes(training, cases):
    def right(answers):
        return np.array([answer.candidates[0].id for answer in answers]) == [query.target_id for _, query in cases]

    geometric, columns = Grounder(), {}
    wrong = ~right([geometric.ground(scene, query.text) for scene, query in cases])
    for name, fit, answers, unfitted in simulate(training, cases):
        asked, hits = np.array([answer.decided_by == "vlm" for answer in answers]), right(answers)
        columns[name] = {
            "`geometric` is right, %": 100 * np.mean(~wrong),
            "`hybrid` with the default weight, %": 100 * right(unfitted).mean(),
            "fitted weight": fit["vlm_weight"],
            "`hybrid` with that, %": 100 * hits.mean(),
            "errors asked about": np.sum(asked & wrong),
            "errors mended": np.sum(hits & wrong),
            "right answers spoilt": np.sum(~hits & ~wrong),
        }
    table(f"SIMULATED VLMs, fitted on {len(training)} queries of other rooms", columns)


def recall(cases):
    """Label matching ranks every object by how near its label is to the noun, and breaks ties at random."""
    grounder, found = Grounder(mode="hybrid", labels="noisy", show_image=False), defaultdict(lambda: defaultdict(list))
    for scene, query in cases:
        evidence = grounder.evidence(scene, query.text)
        fits = {item.id: match_label(evidence.parse.target or "", item.label) for item in scene.objects}
        own = fits.get(query.target_id, -1)
        ahead, tied = sum(fit > own for fit in fits.values()), sum(fit == own for fit in fits.values())
        for k in (3, 5):
            found["shortlist"][f"recall at {k}, %"].append(query.target_id in evidence.shortlist[:k])
            found["labels"][f"recall at {k}, %"].append(np.clip((k - ahead) / tied, 0, 1) if tied else 0)
    columns = {name: {row: 100 * np.mean(hits) for row, hits in rows.items()} for name, rows in found.items()}
    table(f"All {len(cases):,} queries of Nr3D `check`, with predicted labels", columns)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--vocabulary", type=Path)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    options = parser.parse_args()

    tune = cases_of(options.data, "tune", "truth")
    cases = [(scene, query) for scene, query in tune if len(scene.cloud)]
    if "views" in options.parts:
        count = token_counter(options.vocabulary)
        columns = {mode: views(options.data, cases, mode, count) for mode in ("rdt", "hybrid")}
        table(f"{len(cases)} queries, true labels; the machine's load is {os.getloadavg()[0]:.1f}", columns)
    if "fusion" in options.parts:
        right, pairs = depth_orders(cases)
        rows = {
            noise: f"SIMULATED monocular depth, {noise:.0%} noise" if noise else "z-buffer" for noise in (0, *NOISES)
        }
        columns = {way: {row: right[noise, way] for noise, row in rows.items()} for way in ("one view", "fused")}
        table(f"Right depth order of {pairs} pairs, %", columns)
    if "calls" in options.parts:
        columns = {"scans": calls(cases), "tune": calls(tune), "check": calls(cases_of(options.data, "check", "truth"))}
        columns["predicted"] = calls(cases_of(options.data, "check", "predicted_labels"), "noisy")
        table("VLM calls; the last column is `check` with predicted labels", columns)
    if "votes" in options.parts:
        votes([(scene, query) for scene, query in tune if not len(scene.cloud)][::3], cases)
    if "recall" in options.parts:
        recall(cases_of(options.data, "check", "predicted_labels"))


if __name__ == "__main__":
    main()
