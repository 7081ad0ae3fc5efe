from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from support.furnished import HALF_X, HALF_Y, HEIGHT, block, chair, nearest_to, scan, table, things_of

from ground3d.demo.room import load_room
from ground3d.detection.cloud.detect import objects_in_cloud
from ground3d.detection.cloud.segmentation import segment_cloud
from ground3d.detection.cloud.surface import estimate_surface
from ground3d.errors import InputError
from ground3d.geometry.arrays import yaw_rotation
from ground3d.geometry.box import iou
from ground3d.geometry.cloud import Cloud

CUPBOARD = block((HALF_X - 0.5, -1.2, 0), (HALF_X, -0.2, 0.9), (40, 70, 160))
FURNITURE = [table(-0.6, 0.4), chair(-0.9, -0.6), chair(1.0, 1.0), CUPBOARD]
ROOM = scan(FURNITURE)
WINDOW = block((-0.6, HALF_Y, 0.9), (0.8, HALF_Y, 2.0), (90, 140, 220))
DOOR = block((-HALF_X, -1.4, 0), (-HALF_X, -0.5, 2.0), (110, 70, 40))


def labelled(label, objects):
    return [item for item in objects if item.label == label]


def moved(cloud, rotation, shift):
    return Cloud((cloud.xyz @ rotation.T + shift).astype(np.float32), cloud.rgb)


@pytest.mark.parametrize(
    "cloud",
    [ROOM, Cloud(ROOM.xyz), scan(FURNITURE, ceiling=True, seed=1), scan(FURNITURE, spacing=0.05, seed=2)],
    ids=["plain", "no colour", "with a ceiling", "sparse"],
)
def test_a_room_gives_each_piece_of_furniture_four_walls_and_a_floor(cloud):
    objects = objects_in_cloud(cloud)

    assert min(nearest_to(piece.box, objects)[1] for piece in FURNITURE) > 0.6
    assert len(things_of(objects)) <= len(FURNITURE) + 1
    assert sorted(max(wall.size[:2]) for wall in labelled("wall", objects)) == pytest.approx([4, 4, 5, 5], abs=0.15)
    (floor,) = labelled("floor", objects)
    assert (*floor.center, *floor.size[:2]) == pytest.approx((0, 0, 0, 2 * HALF_X, 2 * HALF_Y), abs=0.1)
    color = nearest_to(CUPBOARD.box, objects)[0].color
    assert color == (None if cloud.rgb is None else pytest.approx(CUPBOARD.color, abs=15))


@pytest.mark.parametrize("seed", range(5))
def test_the_maps_yaw_tilt_and_origin_do_not_matter(seed):
    random = np.random.default_rng(seed)
    yaw, tilt, shift = random.uniform(-np.pi, np.pi), np.radians(3 * seed), random.uniform(-300, 300, 3)
    rotation = yaw_rotation(yaw) @ Rotation.from_rotvec((tilt, 0, 0)).as_matrix()
    objects = objects_in_cloud(moved(ROOM, rotation, shift))

    for piece in FURNITURE:
        expected = replace(piece.box, center=tuple(rotation @ piece.box.center + shift), yaw=yaw)
        assert nearest_to(expected, objects)[1] > (0.5 if seed else 0.7)  # boxes stay upright, so a tilt loosens them
    assert len(things_of(objects)) <= len(FURNITURE) + 1
    assert (len(labelled("wall", objects)), len(labelled("floor", objects))) == (4, 1)


def test_a_reflection_below_the_floor_is_no_part_of_its_box():
    reflection = np.random.default_rng(0).uniform((0, 0, -0.6), (0.5, 0.5, -0.58), (400, 3)).astype(np.float32)
    (floor,) = labelled("floor", objects_in_cloud(Cloud(np.concatenate([ROOM.xyz, reflection]))))

    assert floor.size[2] < 0.15


def test_the_order_of_points_and_outliers_do_not_matter():
    random = np.random.default_rng(0)
    outliers = np.concatenate([random.uniform(-40, 40, (300, 3)), [(3e7, 0, 0)]]).astype(np.float32)
    order = random.permutation(len(ROOM) + len(outliers))
    cloud = Cloud(
        np.concatenate([ROOM.xyz, outliers])[order], np.concatenate([ROOM.rgb, ROOM.rgb[: len(outliers)]])[order]
    )
    clean, objects = objects_in_cloud(ROOM), objects_in_cloud(cloud)

    assert len(objects) == len(clean)
    assert min(max(iou(item, other) for other in objects) for item in clean) > 0.8


@pytest.mark.parametrize("missing", ["walls", "floor"])
def test_furniture_is_found_without(missing):
    objects = objects_in_cloud(scan(FURNITURE[:3], **{missing: False}))

    assert min(nearest_to(piece.box, objects)[1] for piece in FURNITURE[:3]) > 0.5
    assert not labelled(missing.removesuffix("s"), objects)


def test_what_stands_on_a_table_is_an_object_of_its_own():
    parcel = block((-0.8, 0.2, 0.73), (-0.35, 0.55, 1.05), (40, 160, 60))
    objects = objects_in_cloud(scan([FURNITURE[0], parcel]))

    assert min(nearest_to(piece.box, objects)[1] for piece in (FURNITURE[0], parcel)) > 0.5


def test_a_two_tone_object_has_both_colours():
    red, blue = (190, 40, 40), (40, 70, 160)
    piece = chair(1.0, 1.0, red)
    cloud = scan([piece])
    cloud.rgb[piece.box.contains(cloud.xyz, 0.02) & (cloud.xyz[:, 2] > 0.5)] = blue
    item, _ = nearest_to(piece.box, objects_in_cloud(cloud))

    assert np.array(sorted([item.color, item.second_color])) == pytest.approx(np.array([blue, red]), abs=15)


def test_a_box_reaches_the_floor_under_a_table_top_but_not_under_what_rests_on_a_bench():
    bench = block((-2.0, -1.2, 0), (-0.6, -0.4, 0.35), (40, 70, 160))
    parcel = block((-1.5, -1.0, 0.35), (-1.1, -0.6, 0.75), (40, 160, 60))
    top = block((0.4, 0.2, 0.65), (1.8, 1.1, 0.75), (150, 100, 50))  # its legs were not scanned
    room = segment_cloud(estimate_surface(scan([bench, parcel, top])))

    def bottom(piece):
        box = room.object_box(np.flatnonzero(piece.box.contains(room.surface.xyz, 0.01)))
        return box.center[2] - box.size[2] / 2

    assert (bottom(parcel), bottom(top)) == pytest.approx((0.35, 0), abs=0.05)


@pytest.mark.parametrize("returns_depth", [False, True], ids=["glass or open", "flush with the wall"])
@pytest.mark.parametrize("yaw", [0.0, 2.2])
def test_windows_and_doors_lie_on_their_walls_plane(returns_depth, yaw):
    cloud = scan([WINDOW, DOOR]) if returns_depth else scan([], holes=[WINDOW, DOOR])
    objects = objects_in_cloud(moved(cloud, yaw_rotation(yaw), 0))

    assert len(things_of(objects)) == 2
    for piece, across in ((WINDOW, 1), (DOOR, 0)):
        expected = replace(piece.box, center=tuple(yaw_rotation(yaw) @ piece.box.center), yaw=yaw)
        item, overlap = nearest_to(expected, objects)
        assert overlap > 0.5
        assert (item.center @ yaw_rotation(yaw))[across] == pytest.approx(piece.box.center[across], abs=0.02)
        assert ("door" if piece is DOOR else "window") in dict(item.scores)


def test_missing_depth_is_not_empty_space():
    pane = block((-1.5, HALF_Y, 0.3), (1.5, HALF_Y, 2.3), None)
    shine = block((-1.8, -0.8, 0), (0.6, 1.2, 0), None)  # a glossy floor, under the table
    tree = block((-0.5, HALF_Y + 2, 0), (0.5, HALF_Y + 2.5, 1.0), (30, 120, 40))  # seen through the pane
    objects = objects_in_cloud(scan([FURNITURE[0], tree], holes=[pane, shine]))

    middle = np.array([pane.box.center])
    assert nearest_to(pane.box, objects)[1] > 0.5
    assert any(wall.contains(middle)[0] for wall in labelled("wall", objects))
    assert labelled("floor", objects)[0].contains(np.array([shine.box.center]))[0]
    assert nearest_to(FURNITURE[0].box, objects)[1] > 0.7


def test_the_shadow_of_furniture_on_a_wall_is_no_window():
    screen = block((-0.7, HALF_Y - 0.6, 0), (0.7, HALF_Y - 0.3, 1.4), (40, 70, 160))
    objects = objects_in_cloud(scan([screen], holes=[block((-0.7, HALF_Y, 0), (0.7, HALF_Y, 1.4), None)]))

    assert [iou(item, screen.box) > 0.6 for item in things_of(objects)] == [True]


def test_an_empty_room_has_only_walls_and_a_floor():
    objects = objects_in_cloud(scan([], ceiling=True))

    assert sorted(item.label for item in objects) == ["floor", *["wall"] * 4]
    assert [wall.size[2] for wall in labelled("wall", objects)] == pytest.approx([HEIGHT] * 4, abs=0.15)


def _random(count, scale):
    return np.random.default_rng(0).random((count, 3)) * scale


@pytest.mark.parametrize(
    "xyz",
    [_random(0, 1), _random(5, 1), np.ones((5000, 3)), _random(5000, 0.01), _random(500, 100), ROOM.xyz * 1000],
    ids=["empty", "five points", "one place", "a speck", "dust", "millimetres"],
)
def test_a_cloud_with_no_surface_is_refused(xyz):
    with pytest.raises(InputError, match=r"form no surface.*'units'"):
        objects_in_cloud(Cloud(xyz.astype(np.float32)))


def test_a_large_map_gets_a_coarser_grid_and_a_vast_one_is_refused(monkeypatch):
    monkeypatch.setattr("ground3d.detection.cloud.surface._MAX_VOXELS", len(ROOM) // 3)
    assert nearest_to(CUPBOARD.box, objects_in_cloud(ROOM))[1] > 0.5

    monkeypatch.setattr("ground3d.detection.cloud.surface._MAX_VOXELS", 1000)
    with pytest.raises(InputError, match="too large"):
        objects_in_cloud(ROOM)


@pytest.mark.parametrize(
    ("count", "scale", "structure"),
    [
        (500, (5, 0, 0), []),
        (500, (0, 0, 3), []),
        (5000, (3, 3, 0), ["floor"]),
        (5000, (3, 0, 2.5), ["wall"]),
        (3000, (1, 1, 1), []),
        (30, (0.3, 0.3, 0.3), []),
    ],
    ids=["a line", "a pole", "a floor", "a wall", "fog", "a few points"],
)
def test_a_degenerate_cloud_gives_what_it_has(count, scale, structure):
    objects = objects_in_cloud(Cloud(_random(count, scale).astype(np.float32)))

    assert [item.label for item in objects if item.label in ("wall", "floor")] == structure
    assert all(np.all(np.abs(np.subtract(item.center, np.divide(scale, 2))) <= np.add(scale, 0.1)) for item in objects)


def test_the_demo_room():
    scene = load_room()
    rows = np.random.default_rng(0).random(len(scene.cloud)) < 0.3
    objects, truth = objects_in_cloud(Cloud(scene.cloud.xyz[rows], scene.cloud.rgb[rows])), things_of(scene.objects)
    found = [item.label for item in truth if nearest_to(item, objects)[1] >= 0.25]

    assert len(found) >= 0.65 * len(truth)
    assert len(objects) <= 2 * len(truth)
    assert {"sofa", "dining table", "desk", "bookshelf", "door", "window", "picture"} <= set(found)
    assert found.count("chair") == 5
