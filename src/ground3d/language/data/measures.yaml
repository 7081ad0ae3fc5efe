# The words of a measure such as "more than two feet tall". Each entry is `meaning: phrase, phrase, ...`.

# In metres.
unit:
  1: m, meter, meters, metre, metres
  0.01: cm, centimeter, centimeters, centimetre, centimetres
  0.001: mm, millimeter, millimeters, millimetre, millimetres
  0.0254: inch, inches
  0.3048: ft, foot, feet
  0.9144: yd, yard, yards

number:
  0.25: quarter, a quarter, a quarter of a, quarter of a
  0.5: half, half a, half an, a half
  0.75: three quarters of a
  1: one, a, an
  2: two, a couple of
  3: three
  4: four
  5: five
  6: six
  7: seven
  8: eight
  9: nine
  10: ten
  11: eleven
  12: twelve
  13: thirteen
  14: fourteen
  15: fifteen
  16: sixteen
  17: seventeen
  18: eighteen
  19: nineteen
  20: twenty
  30: thirty
  40: forty
  50: fifty
  60: sixty
  70: seventy
  80: eighty
  90: ninety
  100: hundred, a hundred, one hundred

# Just before the number.
comparison:
  about: >-
    about, approximately, approx, roughly, around, nearly, almost, close to, closer to, closest to, near, just, only,
    exactly, some, equal to, just shy of, just over, just under, slightly over, slightly under, a little over,
    a little under, slightly more than, slightly less than, in the range of, between, from
  more: >-
    more than, over, at least, above, exceeding, exceeds, greater than, bigger than, larger than, farther than,
    further than, beyond, no less than, not less than, taller than, higher than, longer than, wider than
  less: >-
    less than, under, at most, below, within, up to, smaller than, closer than, nearer than, no more than,
    not more than, no farther than, no further than, shorter than, lower than, narrower than,
    no taller than, no higher than, no longer than, no wider than, no bigger than

# What is measured, said before the number or after the unit.
quantity:
  height: height, in height, tall, high, taller than, shorter than, stands, standing, rises, reaches
  length: length, in length, long, longer than, spans
  width: width, in width, wide, wider than, narrower than, diameter, in diameter, across
  depth: depth, in depth, deep, thick, protrudes
  area: area, in area, floor area, surface area, surface, footprint
  elevation: above the floor, above the ground, off the floor, off the ground, from the floor, from the ground
  distance: distance, away, apart

# Words around a measure that add nothing to it.
linking:
  linking: >-
    a, an, the, of, is, are, s, has, have, having, with, that, which, whose, and, its, both, all, total, overall,
    notable, approximate, horizontal, circular, base, dimensions, size, measures, measuring, measure, covers, covering,
    occupies, occupying, featuring, takes up, slightly, located, placed, positioned, situated, sits, lies, by,
    stands out
