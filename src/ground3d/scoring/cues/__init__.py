"""Defines the cues: small functions of boxes, from which each relation and attribute is scored.

A cue takes a `CueContext` and returns rough log-odds that it holds: above 2 it plainly does, below -2 it plainly does
not. data/judged.yaml lists the cues of each word. A cue's name is a key in weights files, so it can't change.
"""

from ground3d.scoring.cues import attributes, direction, measures, position, relations

CUES = attributes.cues | direction.cues | measures.cues | position.cues | relations.cues
