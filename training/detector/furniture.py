"""Builds furniture of a given size from parts, differently each time. Lengths are in metres."""

import math
from random import choice, randint, random, uniform

from training.detector.parts import ALL_FACES, BACK, FRONT, ROUND, TOP, any_color, grey


def chance(probability):
    return random() < probability


def legs(s, top, inset=0.03):
    """Add four legs. Scans lose the thin ones."""
    width, color = uniform(0.015, 0.07), choice([s.tone(), grey(20, 120)])
    for x in (inset, s.w - inset):
        for y in (inset, s.d - inset):
            if width > 0.04 or chance(0.6):
                s.post(x, y, 0 if width > 0.03 else uniform(0, top), top, width, color)


def pedestal(s, top):
    color, reach = grey(20, 110), min(s.w, s.d, 0.8) * uniform(0.3, 0.5)
    s.post(s.w / 2, s.d / 2, 0.04, top, uniform(0.04, 0.12), color, worn=uniform(0, 0.5))
    spokes, start = choice([2, 3]), uniform(0, 3)
    for spoke in range(spokes if chance(0.8) else 0):
        x, y, spin = s.w / 2, s.d / 2, start + spoke * math.pi / spokes
        s.box(x - reach, x + reach, y - 0.025, y + 0.025, 0.01, 0.09, color, spin=spin, worn=uniform(0, 0.5))


def litter(s, x0, x1, y0, y1, z, count, tallest=0.2):
    """Add small things that annotators count as part of what they lie on."""
    for _ in range(count):
        x, y, wide, deep = uniform(x0, x1), uniform(y0, y1), uniform(0.03, 0.16), uniform(0.03, 0.12)
        top = z + 0.01 + tallest * random() ** 2
        s.box(max(x - wide, x0), min(x + wide, x1), max(y - deep, y0), min(y + deep, y1), z, top, any_color(),
              soft=uniform(0, 0.06), spin=uniform(-0.4, 0.4), pattern=0.25)  # fmt: skip


def _seat(s, arms):
    """Add a chair's seat, back and arms, and return the height of the seat's underside."""
    seat, thick = min(uniform(0.42, 0.54), 0.65 * s.h), uniform(0.03, 0.11)
    side, lean = (uniform(0.02, 0.07) if arms else uniform(0, 0.04)), uniform(0.02, 0.14)
    rear, color = lean + uniform(0, 0.05), s.tone(0.2)
    s.box(side, s.w - side, rear, s.d - uniform(0, 0.06), seat - thick, seat, color,
          **choice([{"soft": uniform(0.02, 0.08)}, {"corner": uniform(0.03, 0.2)}]))  # fmt: skip
    start, back = seat + choice([0, 0, uniform(0.03, 0.22)]), uniform(0.025, 0.09)
    narrow, curve = side + uniform(0, 0.05), choice([0, uniform(0.1, 0.6)])
    style = {"soft": uniform(0.02, 0.14), "lean": -lean, "worn": choice([0, 0, uniform(0.2, 0.5)])}
    color = choice([color, color, s.tone(0.5)])
    if curve:
        half = s.w / 2 - narrow
        for sign in (-1, 1):
            x, y = s.w / 2 + sign * half * 0.45, rear + curve * half / 4
            s.box(x - half * 0.6, x + half * 0.6, y, y + back, start, s.h, color, spin=sign * curve / 2, **style)
    else:
        s.box(narrow, s.w - narrow, rear, rear + back, start, s.h, color, taper=uniform(0.85, 1.15), **style)
    for x in choice([(s.w / 2,), (narrow + 0.02, s.w - narrow - 0.02)]):
        s.post(x, rear + back / 2, seat, start + 0.03, 0.045)
    if arms:
        top, width, color = seat + uniform(0.15, 0.24), uniform(0.03, 0.08), choice([s.tone(), grey(15, 70)])
        start, end, is_solid = rear + uniform(0, 0.12), s.d * uniform(0.7, 0.97), chance(0.15)
        for x in (0, s.w - width):
            s.box(x, x + width, start, end, seat if is_solid else top - 0.04, top, color, soft=0.02)
            s.post(x + width / 2, uniform(0.7, 1) * end, seat - thick, top, 0.03, color, worn=uniform(0, 0.6))
    return seat - thick


def chair(s):
    legs(s, _seat(s, chance(0.35)), uniform(0.03, 0.08))


def office_chair(s):
    pedestal(s, _seat(s, chance(0.8)))


def sofa(s):
    seat = min(s.level if s.level and 0.3 < s.level < 0.55 else uniform(0.38, 0.5), 0.65 * s.h)
    foot, soft, wrinkle = choice([0, uniform(0.03, 0.2)]), uniform(0.03, 0.13), uniform(0, 0.012)
    arm = min(choice([0, 1, 1, 1, 1, 1]) * uniform(0.06, 0.28), s.w / 4.5)
    back, lean = min(uniform(0.14, 0.32), s.d / 3), uniform(0.02, 0.14)
    depth = s.d if s.d < 1.3 else uniform(0.85, 1.05)
    style = {"soft": soft, "wrinkle": wrinkle, "pattern": choice([0, 0, uniform(0, 0.3)])}
    s.box(0.02, s.w - 0.02, 0.05, depth - 0.03, foot, seat - 0.1, soft=0.03)
    s.box(0, s.w, 0, back * 0.7, foot, s.h - uniform(0, 0.15), **style)
    count = choice([1, *[max(1, round((s.w - 2 * arm) / uniform(0.55, 0.85)))] * 3])
    step = (s.w - 2 * arm) / count
    for number in range(count):
        x = arm + number * step
        s.box(x, x + step, back, depth, seat - 0.17, seat + uniform(-0.015, 0.015), s.tone(0.08), **style)
        s.box(x, x + step, lean, lean + back, seat - 0.05, s.h - uniform(0, 0.03), s.tone(0.08), lean=-lean, **style)
    top, color = min(seat + uniform(0.1, 0.3), s.h), choice([s.color, s.color, s.tone(0.6)])
    is_open = arm < 0.1 and chance(0.6)
    for x in (0, s.w - arm) if arm else ():
        s.box(x, x + arm, 0.03, depth - uniform(0, 0.06), top - 0.05 if is_open else foot, top, color, **style)
    if depth < s.d:  # it turns a corner
        x, outer = choice([(0, 0), (s.w - depth, s.w - back)])
        s.box(x, x + depth, depth - 0.1, s.d, foot, seat, **style)
        if chance(0.7):
            s.box(outer, outer + back, 0, s.d, foot, s.h, **style)
    if foot:
        legs(s, top if is_open else foot, 0.05)


def stool(s):
    thick = uniform(0.03, 0.1)
    s.box(0.02, s.w - 0.02, 0.02, s.d - 0.02, s.h - thick, s.h, corner=choice([ROUND, ROUND, 0.04]))
    choice([legs, legs, pedestal])(s, s.h - thick)


def pouffe(s):
    style = choice([{"soft": uniform(0.03, 0.12)}] * 2 + [{"corner": ROUND}])
    s.box(0, s.w, 0, s.d, uniform(0, 0.25) * s.h, s.h, wrinkle=uniform(0, 0.008), **style)


def bench(s):
    seat, thick = min(s.h, uniform(0.45, 0.55)), uniform(0.04, 0.2)
    s.box(0, s.w, 0, s.d, seat - thick, seat, soft=uniform(0, 0.05))
    if s.h > seat + 0.2:
        s.box(0, s.w, 0.06, 0.12, seat, s.h, lean=-0.06)
    legs(s, seat - thick, 0.05)


def _work_height(s, usual):
    """Return the height of the top. A box that is higher also holds what stands on it."""
    if s.level and s.level > 0.55 * min(s.h, usual) and s.level < usual + 0.15:
        return min(s.level, s.h)
    return s.h - uniform(0, 0.05) if s.h < usual + 0.06 or chance(0.15) else usual + uniform(-0.04, 0.03)


def table(s):
    top, thick = _work_height(s, 0.76), uniform(0.025, 0.07)
    is_round = chance(0.45 if 0.85 < s.w / s.d < 1.18 else 0.1)
    s.box(0, s.w, 0, s.d, top - thick, top, corner=ROUND if is_round else choice([0, uniform(0, 0.15)]),
          worn=choice([0, 0, 0, uniform(0, 0.4)]))  # fmt: skip
    inset, kind = (0.18 * min(s.w, s.d) if is_round else uniform(0.03, 0.12)), random()
    if kind < 0.55:
        legs(s, top - thick, inset)
        if chance(0.4):
            s.box(inset, s.w - inset, inset, s.d - inset, top - uniform(0.08, 0.16), top - thick, s.tone())
        if top < 0.65 and chance(0.35):
            s.box(inset, s.w - inset, inset, s.d - inset, 0.3 * top, 0.3 * top + 0.03, s.tone())
    elif kind < 0.75:
        pedestal(s, top - thick)
    elif kind < 0.92:
        for x in (inset * uniform(1, 2), s.w - inset * uniform(1, 2)):
            s.box(x - 0.02, x + 0.02, s.d * 0.15, s.d * 0.85, 0, top - thick, s.tone(0.6), worn=uniform(0, 0.6))
    else:
        s.box(inset, s.w - inset, inset, s.d - inset, 0, top - thick, s.tone())
    litter(s, 0, s.w, 0, s.d, top, randint(0, 4) if s.h > top + 0.04 or chance(0.3) else 0, s.h - top)


def desk(s):
    top, thick = _work_height(s, 0.75), uniform(0.025, 0.06)
    depth = s.d if s.d < 1.15 or chance(0.3) else uniform(0.6, 0.85)
    s.box(0, s.w, 0, depth, top - thick, top)
    if depth < s.d:  # it turns a corner
        x = choice([0, s.w - depth])
        s.box(x, x + depth, depth, s.d, top - thick, top)
    color = choice([s.color, s.tone(0.6)])
    for x, inward in ((0, 1), (s.w, -1)):
        kind = random()
        width = min(uniform(0.35, 0.48), s.w / 2.7) if kind < 0.35 else 0.03
        if kind < 0.7:
            s.box(*sorted((x, x + inward * width)), 0.02, depth - 0.03, uniform(0, 0.1), top - thick, color)
    legs(s, top - thick)
    if chance(0.4):
        s.box(0, s.w, 0.02, 0.05, uniform(0, 0.4), top, color)
    if chance(0.3):
        s.box(0.05, s.w - 0.05, 0.1, depth - 0.02, top - 0.13, top - thick, color)
    if s.h > top + 0.4 and chance(0.7):
        _shelving(s, 0, s.w, min(0.3, s.d), top, s.h, 0.5)
    litter(s, 0, s.w, 0, depth, top, randint(0, int(7 * s.w)), min(s.h - top, 0.35))


def bed(s):
    top = s.level if s.level and 0.3 < s.level < s.h else min(s.h - uniform(0, 0.15), uniform(0.45, 0.75))
    if s.h > 1.5 and chance(0.6):  # a bunk
        s.box(0, s.w, 0, s.d, s.h - 0.5, s.h - 0.25, soft=0.06, wrinkle=0.015, pattern=0.2)
    frame, gap = choice([s.tone(0.7), (110, 75, 45)]), uniform(0, 0.08)
    hem, pattern = top * choice([0, uniform(0.2, 0.7)]), choice([0.05, uniform(0, 0.4)])
    s.box(0, s.w, gap, s.d - gap / 2, hem, top, soft=uniform(0.05, 0.16), wrinkle=uniform(0.002, 0.02), pattern=pattern)
    if chance(0.6):
        s.box(0.04, s.w - 0.04, gap, s.d - 0.05, hem * uniform(0, 0.7), hem, frame)
    for _ in range(randint(0, 3)):  # bedding
        x, y = uniform(0, 0.4) * s.w, uniform(0.15, 0.7) * s.d
        s.box(x, s.w - uniform(0, 0.4) * s.w, y, uniform(y + 0.25, s.d), top - 0.08, top + uniform(0.02, 0.13),
              choice([s.tone(), any_color()]), soft=0.12, wrinkle=uniform(0.01, 0.04), pattern=pattern)  # fmt: skip
    if chance(0.4):
        s.box(0.1, s.w - 0.1, gap, 0.5, top - 0.03, top + uniform(0.1, 0.2), any_color(), soft=0.1, wrinkle=0.015)
    if s.h > top + 0.12:
        bottom = choice([0, s.h - 0.15])
        s.box(0, s.w, 0, 0.06, bottom, s.h, frame)
        if chance(0.35):
            s.box(0, s.w, s.d - 0.05, s.d, bottom, choice([s.h, top + 0.05]), frame)
    legs(s, s.h if s.h > 1.5 else hem + 0.05)


def _fronts(s, z0, z1, columns, rows):
    """Add doors or drawers, with handles."""
    gap, proud, handle = uniform(0.003, 0.02), uniform(0.005, 0.02), choice([None, grey(20, 200)])
    wide, high = s.w / columns, (z1 - z0) / rows
    for column in range(columns):
        for row in range(rows):
            x, z = column * wide, z0 + row * high
            s.box(
                x + gap,
                x + wide - gap,
                s.d - 0.03,
                s.d - 0.03 + proud,
                z + gap,
                z + high - gap,
                s.tone(0.08),
                faces=FRONT,
            )
            s.box(x, x + wide, s.d - 0.04, s.d - 0.03, z, z + gap, s.tone(0.1), faces=FRONT, worn=0.4)
            if handle:
                x, z = x + wide / 2, z + high * 0.7
                s.box(x - 0.05, x + 0.05, s.d - 0.02, s.d, z, z + 0.02, handle, faces=FRONT)


def cabinet(s):
    top = s.level if s.level and s.h - 0.25 < s.level < s.h and s.level > 0.3 else s.h - uniform(0, 0.04)
    foot = choice([0, 0, uniform(0.03, 0.12)]) * (top > 0.4)
    s.box(0, s.w, 0, s.d - 0.03, foot, top, faces=ALL_FACES - FRONT)
    if chance(0.4):
        s.box(-0.01, s.w + 0.01, 0, s.d, top - 0.03, top, s.tone(0.4))
    opening = uniform(0.15, 0.3) * top if chance(0.15) else 0
    rows = choice([1, max(1, round(top / uniform(0.18, 0.4)))])
    _fronts(s, foot, top - opening, max(1, round(s.w / uniform(0.4, 0.9))), rows)
    s.box(0, s.w, 0, s.d - 0.03, top - opening - 0.02, top - opening)
    litter(s, 0, s.w, 0, s.d, top, randint(0, 3) if s.h > top + 0.04 else 0, s.h - top)


def kitchen_cabinet(s):
    """Add a run of cabinets. A deep box means that it turns a corner, and a tall one that it has two rows."""
    depth = s.d if s.d < 0.95 or s.w < 0.95 else uniform(0.35, 0.62)
    spans = [(0, 0.9), (1.4, s.h)] if s.h > 1.9 and s.w > 1 else [(0, s.h)]
    x = choice([0, s.w - depth])
    for bottom, top in spans:
        if depth < s.d:
            s.box(x, x + depth, depth, s.d, bottom, top, pattern=0.06)
        full, s.d = s.d, min(depth, 0.35) if bottom else depth
        kick = 0.1 * (0.7 < top - bottom < 1 and s.d > 0.45)
        s.box(0, s.w, 0, s.d - 0.03, bottom + kick, top - 0.03, faces=ALL_FACES - FRONT)
        s.box(0, s.w, 0, s.d - 0.1, bottom, bottom + kick, grey(15, 70))
        _fronts(s, bottom + kick, top, max(1, round(s.w / uniform(0.35, 0.6))), choice([1, 1, 2]))
        s.d = full


def counter(s):
    depth = s.d if s.d < 1.1 else uniform(0.6, 0.7)
    top = s.level if s.level and s.h - 0.3 < s.level < s.h else s.h - choice([0, uniform(0, min(0.12, s.h / 2))])
    bottom, pattern = (0 if s.h > 0.6 or chance(0.3) else top - 0.05), uniform(0, 0.2)
    s.box(0, s.w, 0, depth, top - 0.05, top, pattern=pattern)
    s.box(0, s.w, 0, depth - 0.04, bottom, top - 0.04, s.tone(0.5), faces=ALL_FACES - TOP)
    s.box(0, s.w, 0, 0.03, top, s.h, pattern=pattern)
    if depth < s.d:
        x = choice([0, s.w - depth])
        s.box(x, x + depth, depth, s.d, bottom, top, pattern=pattern)
    litter(s, 0, s.w, 0, depth * 0.7, top, randint(0, int(3 * s.w)), s.h - top + 0.05)


def _shelving(s, x0, x1, depth, z0, z1, fullness, books=0.3):
    levels, has_sides = max(1, round((z1 - z0) / uniform(0.28, 0.45))), chance(0.75)
    step, bays = (z1 - z0 - 0.03) / levels, max(1, round((x1 - x0) / uniform(0.6, 1.2)))
    for bay in range(bays + 1):
        x = x0 + bay * (x1 - x0 - 0.03) / bays
        s.box(x, x + 0.03, 0 if has_sides else depth - 0.03, depth, z0, z1)
    if has_sides and chance(0.7):
        s.box(x0, x1, 0, 0.02, z0, z1, s.tone(0.4), faces=FRONT | BACK)
    for level in range(levels + 1):
        z, x = z0 + level * step, x0 + 0.03
        s.box(x0, x1, 0, depth, z, z + 0.03)
        has_books = chance(books)
        while level < levels and x < x1 - 0.1:
            end = min(x + uniform(0.1, 0.45), x1 - 0.03)
            if chance(fullness):
                top = z + step * (uniform(0.6, 0.88) if has_books else uniform(0.2, 0.85))
                s.box(x, end, depth * 0.3, depth * uniform(0.7, 0.98), z + 0.03, top, any_color(),
                      soft=0 if has_books else uniform(0, 0.1), pattern=0.4, folds=0.01 * has_books)  # fmt: skip
            x = end


def shelves(s):
    if s.h < 0.25:
        s.box(0, s.w, 0, s.d, 0, 0.04)
        litter(s, 0, s.w, 0, s.d, 0.04, randint(0, 5), s.h)
    else:
        _shelving(s, 0, s.w, s.d, 0, s.h, uniform(0.1, 0.9))


def bookshelf(s):
    _shelving(s, 0, s.w, s.d, 0, s.h, uniform(0.5, 1), books=0.85)


def closet(s):
    s.whole(faces=ALL_FACES - FRONT - TOP, inward=True)
    s.box(0, s.w, 0, s.d * 0.6, s.h * 0.82, s.h * 0.84)
    for _ in range(randint(0, int(6 * s.w) + 1)):
        x = uniform(0, s.w - 0.15)
        s.box(x, x + 0.15, 0.05, s.d * 0.85, s.h * uniform(0.3, 0.5), s.h * 0.78, any_color(), soft=0.1, wrinkle=0.02)


def piano(s):
    keys = min(uniform(0.68, 0.78), s.h - 0.03)
    s.box(0, s.w, 0, s.d * uniform(0.5, 0.62), 0 if s.h > 0.95 else keys - 0.1, s.h)
    s.box(0, s.w, 0, s.d, keys - 0.12, keys)
    s.box(0.05, s.w - 0.05, s.d - 0.17, s.d - 0.02, keys, keys + 0.015, choice([grey(130, 220), s.color]))
    legs(s, keys - 0.1, 0.05)


def refrigerator(s):
    split, soft = s.h * choice([0.33, 0.68, 0.68, 1]), uniform(0.01, 0.05)
    style = {"soft": soft, "worn": choice([0, 0, uniform(0, 0.4)])}
    s.box(0, s.w, 0, s.d - 0.1, 0, s.h, choice([s.color, s.tone(0.6)]), faces=ALL_FACES - FRONT)
    s.box(0, s.w, s.d - 0.11, s.d - 0.04, 0.05, split - 0.01, **style)
    s.box(0, s.w, s.d - 0.11, s.d - 0.04, min(split + 0.01, s.h - 0.01), s.h, **style)
    x = choice([0.06, s.w / 2, s.w - 0.06])
    s.post(x, s.d - 0.015, s.h * 0.45, s.h * 0.85, 0.03, s.tone(0.5))
    for _ in range(choice([0, randint(0, 6)])):  # notes and magnets
        x, z = uniform(0, 0.75) * s.w, uniform(0.5, 0.85) * s.h
        s.box(x, x + uniform(0.06, 0.2), s.d - 0.04, s.d - 0.03, z, z + uniform(0.06, 0.25), any_color(), faces=FRONT)


def appliance(s):
    s.whole(soft=0.015, faces=ALL_FACES - FRONT)
    split, face = s.w * choice([0.75, 1]), choice([grey(10, 60), s.tone()])
    s.box(0, split, 0, s.d, 0.12 * s.h, 0.85 * s.h, face, faces=FRONT, worn=uniform(0, 0.4))
    s.box(split, s.w, 0, s.d, 0, s.h, faces=FRONT)
    s.box(0, s.w, 0, s.d, 0, 0.12 * s.h, faces=FRONT)
    s.box(0, s.w, 0, s.d, 0.85 * s.h, s.h, s.tone(0.5), faces=FRONT)


def stove(s):
    top = s.h - uniform(0.12, 0.22) if s.h > 0.98 or 0.22 < s.h < 0.5 else s.h - 0.02
    s.box(0, s.w, 0, s.d - 0.04, 0, top, soft=0.01)
    s.box(0, s.w, 0, 0.09, top, s.h, s.tone(0.5), soft=0.02)
    dark = grey(10, 60)
    for x in (0.27, 0.73):
        for y in (0.33, 0.72):
            s.post(x * s.w, y * s.d, top, top + 0.02, uniform(0.16, 0.24), dark, corner=ROUND)
    s.box(0.15 * s.w, 0.85 * s.w, 0, s.d - 0.03, 0.4 * top, 0.7 * top, dark, faces=FRONT)
    s.box(0.05, s.w - 0.05, s.d - 0.03, s.d, 0.82 * top, 0.85 * top)


def hood(s):
    s.box(0, s.w, 0, s.d, 0, min(s.h, uniform(0.05, 0.15)))
    s.box(0.1 * s.w, 0.9 * s.w, 0, 0.7 * s.d, 0.05, s.h, taper=1.25)


def washer(s):
    top = s.h - choice([0, uniform(0.08, 0.16)])
    s.box(0, s.w, 0, s.d - 0.04, 0, top, soft=0.03)
    s.box(0, s.w, 0, 0.14, top, s.h, s.tone(), soft=0.03)
    count = max(1, round(s.w / 0.7))
    for number in range(count if chance(0.7) else 0):
        x, z = (number + 0.5) * s.w / count, min(top * 0.55, 0.55)
        s.box(x - 0.22, x + 0.22, s.d - 0.1, s.d, z - 0.22, z + 0.22, grey(20, 110), soft=ROUND, worn=uniform(0, 0.5))


def printer(s):
    body, accent = s.h * uniform(0.62, 0.85), s.tone(0.8)
    s.box(0, s.w, 0, s.d * uniform(0.8, 1), 0, body, soft=uniform(0.01, 0.05))
    s.box(uniform(0, 0.2) * s.w, uniform(0.7, 1) * s.w, 0, s.d * 0.7, body, s.h * 0.92, accent, soft=0.02)
    s.box(0.05 * s.w, 0.95 * s.w, 0, s.d * uniform(0.6, 0.95), s.h * uniform(0.85, 0.92), s.h, soft=0.03, wrinkle=0.008)
    s.box(0.2 * s.w, 0.8 * s.w, 0.5 * s.d, s.d, body * uniform(0.3, 0.9), body * 0.95, accent)


def water_cooler(s):
    s.box(0, s.w, 0, s.d, 0, s.h * uniform(0.7, 0.8), soft=0.03)
    s.box(0.03, s.w - 0.03, 0.03, s.d - 0.03, s.h * 0.7, s.h, (90, 120, 160), soft=0.12, worn=uniform(0, 0.6))


def sink(s):
    top = s.h - min(uniform(0, 0.14), s.h * 0.4)
    depth, corner = min(uniform(0.1, 0.2), top), choice([ROUND, uniform(0.04, 0.2)])
    basins, ledge = (2 if s.w > 0.72 and chance(0.6) else 1), uniform(0.03, 0.12)
    for basin in range(basins):
        x0, x1 = basin * s.w / basins, (basin + 1) * s.w / basins
        s.bowl(x0, x1, ledge, s.d, top - depth, top, uniform(0.02, 0.07), depth, corner=corner, worn=uniform(0, 0.3))
    s.box(0, s.w, 0, ledge + 0.02, top - 0.04, top)
    s.box(s.w / 2 - 0.02, s.w / 2 + 0.02, 0.03, uniform(0.08, 0.18), top, s.h, grey(60, 160), worn=0.3)
    if top > 0.5:
        s.post(s.w / 2, s.d * 0.35, 0, top - depth, uniform(0.1, 0.25), corner=0.08)


def toilet(s):
    seat, has_tank = min(uniform(0.38, 0.46), s.h), s.h > 0.6 and chance(0.85)
    rear, side = (uniform(0.18, 0.25) if has_tank else 0.12), max(0, (s.w - uniform(0.36, 0.42)) / 2)
    bowl = side, s.w - side, rear, s.d, seat * 0.45, seat
    if chance(0.55):
        s.bowl(*bowl, 0.07, 0.18, corner=ROUND, taper=0.65)
        if s.h > 0.6 and chance(0.7):
            s.box(side, s.w - side, rear, rear + 0.04, seat, min(s.h, seat + 0.42), soft=0.15, lean=-0.04)
    else:
        s.box(*bowl, corner=ROUND, taper=0.65)
    s.box(s.w / 2 - 0.11, s.w / 2 + 0.11, 0.05, s.d * 0.8, 0, seat * 0.9, corner=0.1)
    if has_tank:
        s.box(0, s.w, 0, rear, seat - 0.03, s.h, soft=0.04, taper=0.9)
    else:
        s.post(s.w / 2, 0.06, seat, s.h, 0.06, grey(70, 160))


def bathtub(s):
    s.bowl(0, s.w, 0, s.d, 0, s.h, uniform(0.06, 0.12), s.h * uniform(0.7, 0.92), corner=uniform(0.02, 0.15))


def enclosure(s):
    """Add the partitions of a shower or a stall."""
    style = {"pattern": uniform(0, 0.08)}
    s.box(0, s.w, 0, 0.04, 0, s.h, **style)
    for x in choice([(0,), (s.w - 0.04,), (0, s.w - 0.04)]) if s.d > 0.3 else ():
        s.box(x, x + 0.04, 0, s.d, 0, s.h, **style)


def radiator(s):
    s.whole(soft=0.02, folds=choice([0, uniform(0.003, 0.015)]))
    s.box(0.03, s.w - 0.03, 0.2 * s.d, 0.8 * s.d, s.h - 0.01, s.h + 0.004, s.tone(0.6))


def fireplace(s):
    side, top = s.w * uniform(0.15, 0.28), s.h * uniform(0.5, 0.7)
    for x in (0, s.w - side):
        s.box(x, x + side, 0, s.d * 0.8, 0, top, pattern=0.2)
    s.box(0, s.w, 0, s.d * 0.8, top, s.h, pattern=0.2)
    s.box(0, s.w, 0, s.d, s.h - 0.06, s.h)
    s.box(side, s.w - side, 0, s.d * 0.3, 0, top, grey(10, 40))


def stairs(s):
    steps = max(2, round(s.h / 0.18))
    for step in range(steps):
        front = s.d * (1 - step / steps)
        s.box(0, s.w, front - s.d / steps, front, s.h * step / steps, s.h * (step + 1) / steps)


def column(s):
    s.whole(corner=choice([0, ROUND]))


def panel(s):
    s.box(0, s.w, max(0, s.d - 0.04), s.d, 0, s.h)


def door(s):
    leaves, face = max(1, round(s.w / 0.9)), s.d - min(0.05, s.d / 2)
    for leaf in range(leaves):
        x0, x1 = leaf * s.w / leaves + 0.01, (leaf + 1) * s.w / leaves - 0.01
        s.box(x0, x1, face - 0.04, face, 0, s.h, s.tone(0.05), pattern=uniform(0, 0.08))
        x, z = choice([x0 + 0.04, x1 - 0.16]), min(uniform(0.9, 1.05), s.h * 0.7)
        s.box(x, x + uniform(0.05, 0.13), face, face + 0.06, z, z + uniform(0.04, 0.12), grey(40, 170))
        if chance(0.3):  # a pane or a notice
            x, z = uniform(x0 + 0.1, (x0 + x1) / 2), s.h * uniform(0.5, 0.7)
            s.box(
                x,
                x + uniform(0.15, 0.35),
                face,
                face + 0.008,
                z,
                z + s.h * uniform(0.1, 0.25),
                any_color(),
                faces=FRONT,
            )
    if chance(0.6):
        _frame(s, uniform(0.04, 0.09), face - 0.04, s.d, choice([s.tone(), any_color()]))


def _frame(s, width, y0, y1, color=None, sill=False):
    s.box(0, width, y0, y1, 0, s.h, color)
    s.box(s.w - width, s.w, y0, y1, 0, s.h, color)
    if sill or s.h > 1.95:
        s.box(0, s.w, y0, y1, s.h - width, s.h, color)
    if sill:
        s.box(0, s.w, y0, y1, 0, width, color)


def doorframe(s):
    if s.w < 0.45:
        s.whole()
    else:
        _frame(s, uniform(0.05, 0.12), 0, s.d)


def window(s):
    frame, glass = choice([s.tone(), grey(60, 220)]), uniform(0, 0.3) * s.d
    _frame(s, uniform(0.03, 0.09), 0, s.d, frame, sill=True)
    columns = max(1, round(s.w / uniform(0.5, 1.2)))
    for bar in range(1, columns):
        s.box(bar * s.w / columns - 0.03, bar * s.w / columns + 0.03, glass, glass + 0.06, 0, s.h, frame)
    if chance(0.5):
        s.box(0, s.w, glass, glass + 0.05, s.h * 0.48, s.h * 0.52, frame)
    blind = s.h * choice([1, 1, uniform(0.2, 0.9), 0])
    s.box(0, s.w, glass, glass + 0.01, 0, blind, choice([s.tone(0.6), grey(150, 250)]), faces=FRONT,
          worn=uniform(0.2, 1), wrinkle=uniform(0, 0.04), pattern=0.3)  # fmt: skip
    s.box(0, s.w, glass, glass + 0.06, blind, s.h, faces=FRONT, wrinkle=uniform(0, 0.012), worn=uniform(0, 0.4))


def blinds(s):
    s.box(
        0,
        s.w,
        0,
        s.d / 2,
        0,
        s.h,
        faces=FRONT,
        wrinkle=uniform(0.003, 0.015),
        folds=choice([0, 0.015]),
        worn=uniform(0, 0.4),
    )


def curtain(s):
    gap = s.w * uniform(0.1, 0.3) if s.w > 1.4 and chance(0.25) else 0
    style = {
        "folds": min(s.d / 4, uniform(0.02, 0.06)),
        "pattern": choice([0, uniform(0, 0.35)]),
        "faces": FRONT | BACK,
    }
    for x0, x1 in [(0, s.w / 2 - gap), (s.w / 2 + gap, s.w)] if gap else [(0, s.w)]:
        s.box(x0, x1, s.d / 2 - 0.01, s.d / 2 + 0.01, 0, s.h, **style)


def _framed(s, frame_color, **style):
    width = uniform(0.015, 0.06)
    s.box(width, s.w - width, 0, s.d - 0.005, width, s.h - width, faces=FRONT, **style)
    _frame(s, width, max(0, s.d - 0.04), s.d, frame_color, sill=True)


def picture(s):
    _framed(s, choice([s.tone(), any_color(), grey(15, 60)]), pattern=uniform(0.15, 0.6))


def mirror(s):
    _framed(
        s, choice([s.tone(), any_color()]), pattern=uniform(0.1, 0.4), worn=uniform(0.3, 1), wrinkle=uniform(0, 0.025)
    )


def board(s):
    _framed(s, choice([s.tone(), grey(90, 180)]), pattern=uniform(0.01, 0.1))
    if chance(0.6):
        s.box(0, s.w, s.d, s.d + 0.05, 0, 0.03, grey(80, 180))


def screen(s):
    foot = s.h * choice([0, uniform(0.1, 0.28), uniform(0.1, 0.28)])
    thick, front = min(uniform(0.03, 0.08), s.d), s.d * uniform(0.65, 1)
    dark = choice([s.color, grey(10, 50)])
    s.box(0, s.w, front - thick, front, foot, s.h, dark, soft=0.015, lean=-uniform(0, 0.04), worn=uniform(0, 0.45),
          wrinkle=uniform(0, 0.006), pattern=uniform(0, 0.25))  # fmt: skip
    if foot:
        s.post(s.w / 2, max(front - thick - 0.02, 0.03), 0, s.h * 0.6, 0.07, dark)
        s.box(s.w / 2 - 0.11, s.w / 2 + 0.11, 0, s.d, 0, 0.02, dark, corner=0.08)
