"""Builds the things that stand on, hang from or lie about furniture. Lengths are in metres."""

from random import choice, randint, uniform

from training.detector.furniture import chance, pedestal
from training.detector.parts import ROUND, any_color, grey


def carton(s):
    s.whole(soft=uniform(0, 0.025), pattern=uniform(0, 0.25))


def ball(s):
    s.whole(soft=ROUND)


def cushion(s):
    lean = s.d * uniform(0.2, 0.55) if s.h > 0.28 and s.d > 0.2 else 0
    s.box(0, s.w, lean, s.d, 0, s.h, soft=uniform(0.08, 0.2), lean=-lean, wrinkle=uniform(0.003, 0.015),
          pattern=choice([0, uniform(0, 0.4)]))  # fmt: skip


def _lumps(s, count, colors, **style):
    for _ in range(count):
        x, y, z = (uniform(0, 0.5) for _ in range(3))
        s.box(x * s.w, (x + 0.5) * s.w, y * s.d, (y + 0.5) * s.d, z * s.h * 0.5, (z + 0.5) * s.h, colors(), **style)


def heap(s):
    style = {"soft": uniform(0.04, 0.2), "wrinkle": uniform(0.008, 0.03), "pattern": uniform(0, 0.4)}
    s.box(0, s.w, 0, s.d, 0, s.h * uniform(0.6, 1), taper=uniform(0.9, 1.15), **style)
    _lumps(s, randint(1, 3), lambda: s.tone(0.5), **style)


def gadget(s):
    s.box(0, s.w, 0, s.d, 0, s.h * uniform(0.4, 0.9), soft=uniform(0.01, 0.05), pattern=0.2)
    _lumps(s, 2, lambda: s.tone(0.6), soft=0.02)


def backpack(s):
    lean = s.d * uniform(0, 0.25)
    style = {"soft": uniform(0.1, 0.2), "wrinkle": uniform(0.006, 0.02), "pattern": uniform(0.05, 0.35)}
    s.box(0.03, s.w - 0.03, lean, s.d * 0.9, 0, s.h, taper=uniform(1, 1.25), lean=-lean, **style)
    s.box(0.15 * s.w, 0.85 * s.w, s.d / 2, s.d, 0, s.h * uniform(0.4, 0.7), s.tone(), **style)


def suitcase(s):
    s.whole(soft=uniform(0.03, 0.08), wrinkle=uniform(0, 0.006))


def cloth(s):
    s.whole(soft=uniform(0.03, 0.15), wrinkle=uniform(0.003, 0.022), folds=uniform(0, 0.02), taper=uniform(0.8, 1.15),
            pattern=choice([0, uniform(0, 0.35)]))  # fmt: skip


def shoes(s):
    count = max(1, round(s.w / 0.14))
    for shoe in range(count):
        x0, x1, spin = shoe * s.w / count, (shoe + 0.85) * s.w / count, uniform(-0.3, 0.3)
        s.box(x0, x1, 0, s.d, 0, s.h * 0.6, s.tone(), soft=0.05, spin=spin, pattern=0.3)
        s.box(x0, x1, 0, s.d * 0.5, 0, s.h, s.tone(), soft=0.04, pattern=0.3)


def books(s):
    x = 0
    while x < s.w:
        end = min(s.w, x + uniform(0.04, 0.25 if s.h > 0.15 else 0.5))
        s.box(
            x, end, 0, s.d * uniform(0.8, 1), 0, s.h * uniform(0.75, 1), choice([s.tone(0.6), any_color()]), pattern=0.3
        )
        x = end


def bottle(s):
    shoulder = s.h * uniform(0.6, 0.85)
    s.box(0, s.w, 0, s.d, 0, shoulder, corner=ROUND, pattern=0.2)
    s.box(0.3 * s.w, 0.7 * s.w, 0.3 * s.d, 0.7 * s.d, shoulder, s.h, s.tone(0.6), corner=ROUND, taper=1.8)


def roll(s):
    s.whole(**choice([{"corner": ROUND}, {"soft": 0.05}]))


def dispenser(s):
    s.whole(soft=uniform(0.02, 0.07), taper=uniform(0.8, 1), pattern=0.1)


def clock(s):
    s.whole(soft=ROUND if s.h > 0.2 else 0.02, pattern=0.25)


def rail(s):
    thick = uniform(0.03, 0.06)
    s.box(0, s.w, s.d - thick, s.d, s.h - thick, s.h)
    for x in (0, s.w - thick):
        s.box(x, x + thick, 0, s.d, 0 if s.h > 0.3 else s.h - thick, s.h, worn=0.3)


def waste_bin(s):
    style = {"corner": choice([ROUND, uniform(0.03, 0.1), uniform(0.03, 0.1)]), "taper": uniform(0.72, 1)}
    if chance(0.25 if s.h < 0.55 else 0.55):
        s.box(0, s.w, 0, s.d, 0, s.h * 0.9, **style)
        s.box(0, s.w, 0, s.d, s.h * 0.8, s.h, s.tone(0.5), soft=uniform(0.03, 0.15))
        return
    liner = choice([s.color, grey(15, 60), grey(120, 220)])
    s.bowl(
        0, s.w, 0, s.d, 0, s.h, 0.03, s.h * uniform(0.3, 0.95), inner_color=liner, wrinkle=uniform(0, 0.008), **style
    )
    if chance(0.5):
        s.box(0, s.w, 0, s.d, s.h * uniform(0.7, 0.9), s.h, liner, corner=style["corner"], rim=0.03, wrinkle=0.008)


def basket(s):
    depth = s.h * uniform(0.1, 0.9)
    s.bowl(0, s.w, 0, s.d, 0, s.h, 0.03, depth, corner=choice([0.02, 0.08, ROUND]), taper=uniform(0.8, 1), pattern=0.12)
    if chance(0.6):
        s.box(0.04, s.w - 0.04, 0.04, s.d - 0.04, s.h - depth, s.h, any_color(), soft=0.15, wrinkle=0.025, pattern=0.4)


def laptop(s):
    s.box(0, s.w, 0.15 * s.d * (s.h > 0.1), s.d, 0, min(s.h, 0.03))
    if s.h > 0.1:
        s.box(0, s.w, 0.2 * s.d, 0.2 * s.d + 0.02, 0, s.h, grey(10, 90), lean=-0.2 * s.d, worn=uniform(0, 0.4))


def coffee_maker(s):
    s.box(0, s.w, 0, s.d * 0.5, 0, s.h, soft=0.03)
    s.box(0, s.w, 0, s.d, s.h * 0.68, s.h, soft=0.05)
    s.box(0.1 * s.w, 0.9 * s.w, 0.4 * s.d, s.d, 0, s.h * uniform(0.1, 0.55), s.tone(0.6), corner=ROUND)


def lamp(s):
    shade = min(s.h * uniform(0.3, 0.6), uniform(0.15, 0.4))
    taper = choice([uniform(1, 1.6), uniform(1, 1.6), uniform(0.4, 1)])
    x, y = s.w / 2 / max(taper, 1), s.d / 2 / max(taper, 1)
    s.box(s.w / 2 - x, s.w / 2 + x, s.d / 2 - y, s.d / 2 + y, s.h - shade, s.h, choice([s.color, grey(150, 250)]),
          corner=ROUND, taper=taper, rim=choice([0, 0.03]))  # fmt: skip
    color, stem = s.tone(0.7), choice([0.03, uniform(0.04, 0.16)]) if s.h < 1 else 0.035
    s.post(s.w / 2, s.d / 2, 0, s.h - shade, stem, color, soft=0.08, worn=uniform(0, 0.5))
    s.post(s.w / 2, s.d / 2, 0, 0.03, min(s.w, s.d) * 0.6, color, corner=ROUND)


def fan(s):
    head = min(s.w, s.h)
    s.box(0, s.w, s.d * 0.25, s.d * 0.8, s.h - head, s.h, soft=choice([ROUND, 0.04]), wrinkle=0.01, worn=0.3)
    pedestal(s, max(s.h - head, 0.05))


def plant(s):
    pot, leaf = min(s.h * uniform(0.2, 0.4), 0.45), min(s.w, s.d, 0.5) * uniform(0.2, 0.45)
    s.post(s.w / 2, s.d / 2, 0, pot, min(s.w, s.d) * uniform(0.35, 0.65), any_color(), corner=ROUND, taper=0.75)
    green = choice([s.color, (60, 80, 40)])
    for _ in range(min(45, 6 + int(s.w * s.h / leaf**2 * 1.5))):
        x, y, z = uniform(leaf / 2, s.w - leaf / 2), uniform(leaf / 2, s.d - leaf / 2), uniform(pot, s.h - leaf / 3)
        s.post(x, y, z, z + leaf * uniform(0.1, 0.8), leaf, green, soft=ROUND, wrinkle=0.025, worn=0.4, pattern=0.3)


def guitar(s):
    lean = s.d * 0.5
    s.box(0, s.w, lean, s.d, 0, s.h * 0.5, soft=0.15, lean=-lean / 2, taper=1.15)
    s.box(s.w * 0.38, s.w * 0.62, lean / 2, lean / 2 + 0.06, s.h * 0.45, s.h, s.tone(), lean=-lean / 2)


def bicycle(s):
    wheel, middle = min(0.68, s.w / 2.3, s.h), s.d / 2
    for x in (0, s.w - wheel):
        s.box(x, x + wheel, middle - 0.03, middle + 0.03, 0, wheel, grey(20, 70), soft=0.3, worn=0.5)
    s.box(wheel / 2, s.w - wheel / 2, middle - 0.03, middle + 0.03, 0.3 * s.h, 0.8 * s.h, worn=0.55, wrinkle=0.02)
    s.box(s.w * 0.72, s.w * 0.76, 0, s.d, s.h - 0.06, s.h)
    s.box(s.w * 0.25, s.w * 0.4, middle - 0.07, middle + 0.07, s.h * 0.85, s.h * 0.92, grey(20, 60), soft=0.04)


def person(s):
    hips, middle, trousers = s.h * (0.52 if s.h > 1.45 else 0.35), s.w / 2, any_color()
    style = {"soft": 0.12, "wrinkle": 0.012}
    s.box(middle - 0.24, middle + 0.24, 0, min(s.d, 0.3), hips, s.h - 0.24, **style)
    s.box(middle - 0.09, middle + 0.09, 0.05, 0.26, s.h - 0.26, s.h, (140, 100, 80), soft=ROUND)
    for x in (middle - 0.19, middle + 0.02):
        s.box(x, x + 0.17, s.d - 0.2, s.d, 0, hips, trousers, **style)
        s.box(x, x + 0.17, 0.05, s.d, hips - 0.1, hips + 0.08, trousers, **style)


def ladder(s):
    for x in (0, s.w - 0.05):
        s.box(x, x + 0.05, s.d - 0.06, s.d, 0, s.h, lean=0.06 - s.d)
    rungs = max(2, round(s.h / 0.3))
    for rung in range(1, rungs + 1):
        y, z = (s.d - 0.06) * (1 - rung / rungs), s.h * rung / rungs
        s.box(0, s.w, y, y + 0.08, z - 0.04, z)


def vacuum_cleaner(s):
    s.box(0, s.w, 0, s.d, 0, 0.12, soft=0.05)
    s.box(0.2 * s.w, 0.8 * s.w, 0, 0.6 * s.d, 0.1, s.h * 0.7, soft=0.08, pattern=0.3)
    s.post(s.w / 2, 0.05, s.h * 0.6, s.h, 0.04)
