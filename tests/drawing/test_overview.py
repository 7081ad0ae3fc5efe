"""The overview shows every object, and is not shrunk by stray points."""

import numpy as np
import pytest
from support.office import office

from ground3d import Scene
from ground3d.drawing.overview import draw_overview
from ground3d.world.objects import ObjectTable


def inked_share(picture):
    return (picture[:, : len(picture)] < 250).any(axis=2).mean()


def test_a_few_far_points_leave_the_room_as_large():
    room = office()
    strays = np.random.default_rng(0).normal((30, 0, 1), 0.2, (len(room.cloud) // 100, 3))
    plain, with_strays = (
        draw_overview(Scene.from_arrays(xyz, objects=room.objects))
        for xyz in (room.cloud.xyz, np.concatenate([room.cloud.xyz, strays]))
    )
    assert inked_share(with_strays) == pytest.approx(inked_share(plain), rel=0.05)
    assert inked_share(plain) > 0.05


def test_a_cloud_alone_and_a_table_alone_are_drawn():
    room = office()
    blank = inked_share(draw_overview(Scene(objects=ObjectTable())))
    for scene in (Scene(room.cloud, ObjectTable()), Scene(objects=room.objects)):
        assert inked_share(draw_overview(scene)) > 3 * blank
