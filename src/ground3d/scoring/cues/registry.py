"""Every cue, by name."""

from collections.abc import Callable
from inspect import getmembers, isfunction

from ground3d.geometry.box_array import Array
from ground3d.scoring.cues import attributes as traits
from ground3d.scoring.cues import direction as sides
from ground3d.scoring.cues import position as places
from ground3d.scoring.cues import relations as pairs
from ground3d.scoring.cues.context import CueContext

CUES: dict[str, Callable[[CueContext], Array]] = {
    name: cue
    for module in (pairs, places, sides, traits)
    for name, cue in getmembers(module, isfunction)
    if cue.__module__ == module.__name__ and not name.startswith("_")
}

# Those that take no longer than the number of candidates, and need no viewpoint.
QUICK_CUES = {name for name, cue in CUES.items() if cue.__module__ == traits.__name__ or "robot" in name}
QUICK_CUES |= {"highest", "lowest", "grounded", "mid_room", "compass_of_room"}
