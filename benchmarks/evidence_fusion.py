"""Depth order from one view and from all, with a simulated monocular model. evidence.py runs this."""

from collections import defaultdict
from itertools import combinations

import numpy as np
from scipy import ndimage

from ground3d.depth.fusion import MetricDepth, align_depth, locate_objects
from ground3d.geometry.camera import project
from ground3d.grounding.context import Context
from ground3d.grounding.modes.hybrid.shortlist import Shortlist
from ground3d.grounding.modes.hybrid.views import render_pictures
from ground3d.language.command import read_command
from ground3d.language.parser import parse
from ground3d.scoring.reranker.rerank import rerank
from ground3d.scoring.scores import score, vocabulary_of
from ground3d.settings import Settings

NOISES = (0.1, 0.2)
MIN_GAP = 0.1  # metres between two centres, for their order to count


def shortlist_for(scene, text, labels="auto"):
    settings = Settings(mode="hybrid", labels=labels)
    scores = rerank(score(scene, parse(text, vocabulary_of(scene)), settings))
    return Shortlist(Context(scene, read_command(text), settings), scores)


def guessed(view, noise, random):
    """Inverse depth with a wrong scale and shift, a smooth error of this share of the depth, and grain."""
    smooth = ndimage.zoom(random.normal(0, noise, (6, 6)), np.array(view.depth.shape) / 6, order=1)
    error = np.exp(smooth + random.normal(0, 0.02, smooth.shape))
    return random.uniform(0.2, 5) / (view.depth * error) + random.uniform(-1, 1)


def depth_orders(cases):
    """The share of pairs of objects in the first picture that each way of measuring puts in the right order."""
    random, right = np.random.default_rng(0), defaultdict(list)
    for scene, query in cases:
        shortlist = shortlist_for(scene, query.text)
        pictures = render_pictures(shortlist)
        shots, seen = [picture.rendered for picture in pictures], np.flatnonzero(pictures[0].marked)
        camera = shots[0].view.camera
        true = project(camera, np.array([item.center for item in shortlist.marks.values()]))[1]
        pairs = [(a, b) for a, b in combinations(seen, 2) if abs(true[a] - true[b]) > MIN_GAP]
        for noise in (0, *NOISES):
            views = [shot.view for shot in shots]
            maps = [align_depth(guessed(v, noise, random), v) if noise else MetricDepth(v.depth) for v in views]
            for name, count in (("one view", 1), ("fused", len(shots))):
                depth = project(camera, locate_objects(shots[:count], maps[:count]))[1]
                right[noise, name] += [(depth[a] < depth[b]) == (true[a] < true[b]) for a, b in pairs]
    return {key: 100 * np.mean(hits) for key, hits in right.items()}, len(right[0, "fused"])
