"""Collects every cue under the name that weights files know it by."""

from ground3d.scoring.cues import attributes, direction, position, relations

CUES = attributes.cues | direction.cues | position.cues | relations.cues
