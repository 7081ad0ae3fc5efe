"""Makes questions with known answers, about four chairs and a desk, in the form of real ones."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np

from ground3d.geometry.arrays import Floats
from ground3d.geometry.cloud import Cloud
from ground3d.grounding.context import Context
from ground3d.grounding.modes.hybrid.shortlist import Shortlist
from ground3d.language.command import read_command
from ground3d.language.parser import parse
from ground3d.scene import Scene
from ground3d.scoring.scores import score, vocabulary_of
from ground3d.settings import Settings
from ground3d.timing import Stopwatch
from ground3d.world.objects import ObjectTable, SceneObject

# The right letter of each question. No letter is right often enough for a liking for it to pass.
ANSWERS = "CADBDBACBD"

_LETTERS = "ABCD"
_COLORS = {"black": (25, 25, 25), "green": (30, 160, 50), "blue": (30, 60, 200), "yellow": (235, 210, 30)}
_PLACES = {"closest to the desk": 0, "farthest from the desk": 3}  # by the chair's place in the row
_WOOD, _FLOOR = (140, 100, 60), (190, 190, 190)
_VIEWPOINT = (1.0, -2.5, np.pi / 2)  # in front of the row, where no chair hides another
_SPACING = 0.025  # metres between points


@dataclass(frozen=True)
class _TrialShortlist(Shortlist):
    """Offers every chair under a given letter, whatever geometry makes of the command."""

    letters: tuple[str, ...]  # by the chair's id

    @cached_property
    def candidates(self) -> dict[str, SceneObject]:
        return dict(zip(self.letters, self.context.scene.objects, strict=False))

    @property
    def weights(self) -> Floats:
        return np.full(len(self.marks), 1 / len(self.marks))


def trial_question(number: int, settings: Settings, watch: Stopwatch) -> Shortlist:
    """Return the question whose answer is `ANSWERS[number]`.

    Most are about colour, which only the pictures show. Every third is about distance, which the
    depth text gives too, and so are all if the settings allow no pictures.
    """
    random = np.random.default_rng(number)
    colors = random.permutation(list(_COLORS)).tolist()
    if number % 3 == 2 or not settings.show_image:
        place, target = list(_PLACES.items())[number % 2]
        command = f"the chair {place}"
    else:
        target = number % len(_LETTERS)
        command = f"the {colors[target]} chair"
    letters = random.permutation([letter for letter in _LETTERS if letter != ANSWERS[number]]).tolist()
    letters.insert(target, ANSWERS[number])
    scene = _room(colors)
    scores = score(scene, parse(command, vocabulary_of(scene)), settings)
    return _TrialShortlist(Context(scene, read_command(command), settings, _VIEWPOINT, watch), scores, tuple(letters))


def _room(colors: list[str]) -> Scene:
    """Return a row of chairs in these colours, with ids from 0, that leads away from a desk."""
    objects, parts = [], [_block((1.0, -1.2, -0.01), (5.6, 4.0, 0), _FLOOR)]
    for number, color in enumerate(colors):
        chair = SceneObject(id=number, detected_label="chair", center=(0.9 * number, 0, 0.45), size=(0.5, 0.5, 0.9))
        back = _block((chair.center[0], 0.225, 0.675), (0.5, 0.05, 0.45), _COLORS[color])
        objects.append(chair)
        parts += [back, *_on_legs(replace(chair, size=(0.5, 0.5, 0.45)), _COLORS[color])]
    desk = SceneObject(id=len(colors), detected_label="desk", center=(-1.1, 0, 0.375), size=(0.9, 1.2, 0.75))
    parts += _on_legs(desk, _WOOD)
    points = np.concatenate(parts)
    return Scene(Cloud.from_finite(points[:, :3], points[:, 3:].astype(np.uint8)), ObjectTable([*objects, desk]))


def _on_legs(item: SceneObject, color: tuple[int, int, int]) -> list[Floats]:
    """Return a board on four legs, as large as the object."""
    (x, y, _), (length, width, height) = item.center, item.size
    corners = product((x - length / 2 + 0.025, x + length / 2 - 0.025), (y - width / 2 + 0.025, y + width / 2 - 0.025))
    legs = [_block((*corner, height / 2), (0.05, 0.05, height), color) for corner in corners]
    return [_block((x, y, height - 0.025), (length, width, 0.05), color), *legs]


def _block(center: tuple[float, ...], size: tuple[float, ...], color: tuple[int, int, int]) -> Floats:
    """Return points that fill a box, as rows of x, y, z, red, green and blue."""
    axes = [np.linspace(-side / 2, side / 2, round(side / _SPACING) + 1) for side in size]
    xyz = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 3) + center
    return np.column_stack([xyz, np.broadcast_to(color, xyz.shape)])
