import re
from itertools import combinations, product

import numpy as np
from support.office import thing
from support.panels import CAMERA

from ground3d.depth import layout_text
from ground3d.geometry.camera import project


def layout_of(candidates, landmarks=()):
    objects = [thing(n, "box", x, y, (0.4, 0.4, 0.4)) for n, (x, y) in enumerate([*candidates, *landmarks])]
    names = [*"ABCDEF"[: len(candidates)], "landmark 1", "landmark 2"][: len(objects)]
    return layout_text.Layout(objects, names, len(candidates), np.array([item.center for item in objects]))


def in_picture(layout, seen=None):
    seen = np.ones(len(layout.objects), bool) if seen is None else np.array(seen)
    return list(layout_text.in_picture(layout, CAMERA, seen, 1, from_above=False))


def test_a_row_its_depths_and_the_sides_of_a_landmark():
    assert in_picture(layout_of([(1, 2), (-1, 4), (0.02, 4.02)], [(0, 3)])) == [
        "From left to right in picture 1: B; then C; then A.",
        "From near to far in picture 1: A (2.0 m); then B (4.0 m) and C (4.0 m).",
        "Left of landmark 1 in picture 1: B. Right of landmark 1 in picture 1: A.",
        "Nearer than landmark 1 in picture 1: A. Farther than landmark 1 in picture 1: B and C.",
    ]


def test_nothing_is_said_of_what_is_unseen_or_too_close_to_call():
    assert in_picture(layout_of([(0, 3), (0.05, 3.05), (2, 5)]), [True, True, False]) == []
    assert list(layout_text.by_height(layout_of([(0, 3), (1, 3)]))) == []


def test_an_object_that_is_seen_far_from_its_box_is_not_put_in_order():
    layout = layout_of([(0, 3), (0.5, 3)])
    assert in_picture(layout) == ["From left to right in picture 1: A; then B."]
    layout.positions[0, 0] = 1.0
    assert in_picture(layout) == []


def test_between_and_gaps():
    layout = layout_of([(0, 3), (3, 3), (0, 3.9)], [(-1, 3), (1, 3)])
    assert list(layout_text.between(layout, 3, 4)) == ["Between landmark 1 and landmark 2: A. Not between them: B."]
    assert list(layout_text.by_distance(layout, 3)) == [
        "By their gap to landmark 1: A (0.6 m); then C (0.8 m); then B (3.6 m)."
    ]


def test_every_stated_order_holds_in_random_layouts():
    random, checked = np.random.default_rng(0), 0
    for _ in range(50):
        layout = layout_of(random.uniform((-2, 1), (2, 5), (5, 2)))
        pixels, depths = project(CAMERA, layout.positions)
        for line in in_picture(layout):
            values = dict(zip("ABCDE", pixels[:, 0] if "left" in line else depths, strict=True))
            groups = [re.findall(r"\b[A-E]\b", group) for group in line.split("then")]
            assert sorted(sum(groups, [])) == list("ABCDE")  # noqa: RUF017
            for early, late in combinations(groups, 2):
                assert all(values[a] < values[b] for a, b in product(early, late))
            checked += 1
    assert checked > 90
