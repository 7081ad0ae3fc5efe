"""Defines the cues for size, shape, colour and looks. Sizes are relative to peers: a large cup is large for a cup."""

from dataclasses import replace

import numpy as np

from ground3d.geometry.box_array import Array
from ground3d.scoring.color import both_lab_colors
from ground3d.scoring.cues.context import CueContext, CueTable, within

# CIELAB lightness and hue angle in degrees, of each colour as it comes out in an indoor scan.
_COLORS = {
    "black": (12, None),
    "grey": (50, None),
    "white": (85, None),
    "red": (35, 25),
    "orange": (52, 55),
    "brown": (33, 58),
    "wooden": (45, 65),
    "beige": (62, 78),
    "yellow": (68, 90),
    "green": (42, 135),
    "teal": (48, 200),
    "blue": (38, 265),
    "purple": (35, 315),
    "pink": (58, 5),
}
_EARTHY = ("brown", "wooden", "beige")  # dull forms of red, orange and yellow


cues = CueTable()


@cues.register(opposite="slight", fast=True)
def bulky(ctx: CueContext) -> Array:
    return _relative_size(ctx, ctx.target.volume) / 2


@cues.register(opposite="squat", fast=True)
def tall(ctx: CueContext) -> Array:
    return _relative_size(ctx, ctx.target.height)


@cues.register(opposite="narrow", fast=True)
def long(ctx: CueContext) -> Array:
    return _relative_size(ctx, ctx.target.long_side)


@cues.register(opposite="thin", fast=True)
def thick(ctx: CueContext) -> Array:
    return _relative_size(ctx, ctx.target.short_side)


@cues.register(opposite="elongated", fast=True)
def even_sided(ctx: CueContext) -> Array:
    """Test for a square or round outline: from above, or from the front if the object is flat like a picture."""
    flat = ctx.target.short_side < np.minimum(0.2, ctx.target.height / 3)
    return within(np.abs(np.log(ctx.target.long_side / np.where(flat, ctx.target.height, ctx.target.short_side))), 0.25)


@cues.register(fast=True)
def hue(ctx: CueContext) -> Array:
    _, chroma = _fitting_color(ctx)
    return _zero_if_unknown(_hue_odds(ctx.word, chroma))


@cues.register(fast=True)
def shade(ctx: CueContext) -> Array:
    """Test for the lightness that is usual for the word's colour."""
    lightness, _ = _fitting_color(ctx)
    return _zero_if_unknown(_shade_odds(ctx.word, lightness))


@cues.register(opposite="dim", fast=True)
def bright(ctx: CueContext) -> Array:
    lightness, _ = _fitting_color(ctx)
    return _zero_if_unknown((lightness - 45) / 8)


@cues.register(opposite="vivid", fast=True)
def neutral(ctx: CueContext) -> Array:
    _, chroma = _fitting_color(ctx)
    return _zero_if_unknown(_neutral_odds(chroma))


@cues.register()
def resembles(ctx: CueContext) -> Array:
    """Test whether words of appearance fit an object's embedding."""
    assert ctx.caption_odds is not None, "This cue is only used where the words were embedded."
    return _zero_if_unknown(ctx.caption_odds[ctx.rows])


@cues.register()
def resembles_most(ctx: CueContext) -> Array:
    """Test whether words of appearance fit an object's embedding better than they fit those of its peers."""
    assert ctx.caption_odds is not None, "This cue is only used where the words were embedded."
    odds = ctx.caption_odds[ctx.rows]
    known = ~np.isnan(odds)
    among_known = replace(ctx, peers=ctx.peers * known.ravel())
    return np.asarray(known * among_known.minus_peer_mean(_zero_if_unknown(odds)))


def _fitting_color(ctx: CueContext) -> tuple[Array, Array]:
    """Return the lightness and chroma of whichever of each object's two colours fits the word better."""
    lightness, chroma = both_lab_colors(ctx.index, ctx.rows)
    if ctx.word not in _COLORS:
        fit = {"light": lightness, "dark": -lightness}.get(ctx.word, np.abs(chroma))
    elif _COLORS[ctx.word][1] is None:
        fit = _shade_odds(ctx.word, lightness) + _neutral_odds(chroma)
    else:
        fit = _shade_odds(ctx.word, lightness) / 2 + _hue_odds(ctx.word, chroma)
    is_second = fit[1] > fit[0]
    return np.where(is_second, lightness[1], lightness[0]), np.where(is_second, chroma[1], chroma[0])


def _hue_odds(word: str, chroma: Array) -> Array:
    hue_error = np.angle(chroma * np.exp(-1j * np.radians(_COLORS[word][1] or 0)), deg=True)
    strength = np.abs(chroma) / (np.abs(chroma) + 8)
    too_vivid = np.maximum(np.abs(chroma) - 40, 0) / 3 * (word in _EARTHY)
    return np.asarray(strength * (12 * np.exp(-((hue_error / 40) ** 2)) - 3) - 2.5 - too_vivid)


def _shade_odds(word: str, lightness: Array) -> Array:
    return np.asarray(2.5 - np.abs(np.clip(lightness, 12, 85) - _COLORS[word][0]) / 8)


def _neutral_odds(chroma: Array) -> Array:
    return 1.5 * within(np.abs(chroma), 12, slack=4)


def _relative_size(ctx: CueContext, size: Array) -> Array:
    return ctx.minus_peer_mean(np.log(size)) / 0.1


def _zero_if_unknown(odds: Array) -> Array:
    return np.asarray(np.nan_to_num(odds))
