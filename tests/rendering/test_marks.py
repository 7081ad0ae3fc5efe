import numpy as np
import pytest
from support.panels import CAMERA, cloud_of, panel

from ground3d.rendering.marks import Mark, draw_marks, place_marks
from ground3d.rendering.render import render


def test_a_mark_is_at_the_middle_of_the_top_face():
    # The top is at (-0.99, 2, 0.21) and the focal length is 100: 99.5 - 49.5 and 99.5 - 10.5.
    assert place_marks(CAMERA, [panel(7, -0.99, 2, 0.01)]) == [Mark(7, 50, 89)]


def test_a_mark_lands_on_its_object():
    panels = [panel(1, -1, 2), panel(2, 0, 3, 1), panel(3, 2, 4, -1)]
    view = render(cloud_of(panels), CAMERA, 2)
    marks = place_marks(CAMERA, panels)
    assert [(mark.object_id, view.image[mark.v, mark.u, 0]) for mark in marks] == [(1, 1), (2, 2), (3, 3)]


def test_only_objects_in_the_picture_are_marked_and_each_once():
    behind, beside, above, level, seen = (
        panel(1, 0, -2),
        panel(2, 3, 2),
        panel(3, 0, 2, 3),
        panel(4, 1, 0),
        panel(5, 0, 2),
    )
    assert [mark.object_id for mark in place_marks(CAMERA, [behind, beside, above, level, seen, seen])] == [5]
    assert place_marks(CAMERA, []) == []


def label(mark):
    image = np.zeros((1000, 1000, 3), np.uint8)
    marked = draw_marks(image, [mark])
    assert not image.any()
    rows, columns = np.nonzero(marked.any(axis=2))
    return marked[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1], (columns.mean(), rows.mean())


def test_an_id_is_drawn_red_on_white_at_its_mark():
    picture, middle = label(Mark(18, 300, 700))
    assert middle == pytest.approx((300, 700), abs=1)
    assert len(picture) >= 20
    assert {(220, 0, 0), (255, 255, 255)} <= set(map(tuple, picture[2:-2, 2:-2].reshape(-1, 3).tolist()))
    assert not np.array_equal(picture, label(Mark(13, 300, 700))[0])


@pytest.mark.parametrize("corner", [0, 999])
def test_an_id_at_the_border_is_whole(corner):
    np.testing.assert_array_equal(label(Mark(128, corner, corner))[0], label(Mark(128, 500, 500))[0])
