import numpy as np
import pytest

from ground3d.errors import InputError
from ground3d.geometry.color import dominant_colors

BLACK, WHITE, RED, DARK_RED = (20, 20, 20), (235, 235, 235), (190, 40, 40), (140, 30, 30)


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ({RED: 1}, (RED, None)),
        ({RED: 5000}, (RED, None)),
        ({BLACK: 60, WHITE: 40}, (BLACK, WHITE)),
        ({RED: 3000, WHITE: 7000}, (WHITE, RED)),
        ({BLACK: 90, WHITE: 10}, (BLACK, None)),
        ({RED: 60, DARK_RED: 40}, (RED, None)),
    ],
)
def test_a_second_colour_is_distinct_and_covers_a_fair_share(counts, expected):
    assert dominant_colors(np.repeat(np.array(list(counts), np.uint8), list(counts.values()), axis=0)) == expected


def test_a_surface_without_points_is_refused():
    with pytest.raises(InputError, match="at least 1"):
        dominant_colors(np.empty((0, 3)))
