"""Tests the pictures that `hybrid` shows a VLM."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from ground3d import Grounder, Scene
from ground3d.demo.room import load_room
from ground3d.geometry.arrays import yaw_rotation
from ground3d.geometry.camera import project
from ground3d.geometry.cloud import Cloud
from ground3d.grounding.context import Context
from ground3d.grounding.modes.hybrid.shortlist import Shortlist
from ground3d.grounding.modes.hybrid.views import render_pictures
from ground3d.language.command import read_command
from ground3d.language.parser import parse
from ground3d.rendering.marks import MARK_SIZE, MIN_VISIBLE_PIXELS, place_letter_marks
from ground3d.scoring.scores import score, vocabulary_of
from ground3d.settings import Settings
from ground3d.world.objects import ObjectTable

ROOM = load_room()
COMMANDS = ["facing the sofa, the pillow on the left", "the leather chair", "the cup on the desk", "the left picture"]


def views_of(command, scene=ROOM):
    return Grounder(mode="hybrid").evidence(scene, command)


def area(item, view, scene=ROOM):
    return item.contains(scene.cloud.xyz[view.point_index[view.alpha]], 0.01).sum()


@pytest.mark.parametrize("command", COMMANDS)
def test_every_candidate_is_seen_large_and_the_speaker_is_in_the_room(command):
    evidence, (low, high) = views_of(command), ROOM.cloud.bounds
    eye = evidence.views[0].camera.eye
    assert (low < eye).all()
    assert (eye < high).all()
    for key in evidence.shortlist:
        assert max(area(ROOM.objects.with_id(key), view) for view in evidence.views) > 8000
    for view in evidence.views:
        assert view.image.shape == (view.camera.height, view.camera.width, 3)
        assert view.camera.height % 28 == view.camera.width % 28 == 0
        pixels, depths = project(view.camera, ROOM.cloud.xyz[view.point_index[view.alpha]])
        assert np.allclose(depths, view.depth[view.alpha], atol=1e-4)
        off = np.linalg.norm(pixels - np.argwhere(view.alpha)[:, ::-1], axis=1)
        assert (off * depths / view.camera.intrinsic[0, 0]).max() < 0.061


@pytest.mark.parametrize("yaw", [0, 0.6, 2.5, -1.9])
def test_the_speakers_left_is_the_pictures_left_however_the_map_is_turned(yaw):
    turn, shift = yaw_rotation(yaw), np.array([300, -40, 7])
    objects = (replace(item, center=tuple(turn @ item.center + shift), yaw=item.yaw + yaw) for item in ROOM.objects)
    scene = Scene(Cloud.from_finite(ROOM.cloud.xyz @ turn.T + shift, ROOM.cloud.rgb), ObjectTable(objects))
    evidence = views_of("facing the tv, the speaker on the left", scene)
    pixels, _ = project(evidence.views[0].camera, np.array([scene.objects.with_id(key).center for key in (27, 26)]))
    assert 0 < pixels[0, 0] < pixels[1, 0] - 100 < 460


def test_a_ceiling_and_a_wall_in_the_way_are_cut_away():
    low, high = ROOM.cloud.bounds
    x, y = (grid.ravel() for grid in np.mgrid[low[0] : high[0] : 0.03, low[1] : high[1] : 0.03])
    desk = np.array(ROOM.objects.with_id(30).center)
    turns, z = (grid.ravel() for grid in np.mgrid[0 : 2 * np.pi : 0.02, 0:2.4:0.03])
    booth = np.column_stack([desk[0] + 0.85 * np.cos(turns), desk[1] + 0.85 * np.sin(turns), z])
    xyz = np.concatenate([ROOM.cloud.xyz, np.column_stack([x, y, np.full_like(x, 2.4)]), booth])
    scene = Scene(Cloud.from_finite(xyz), ROOM.objects)
    evidence = views_of("the trash can under the desk", scene)
    in_room = [view for view in evidence.views if view.point_index.size > 100_000]
    for key in evidence.shortlist:
        assert max(area(scene.objects.with_id(key), view, scene) for view in in_room) > 200


@pytest.mark.parametrize("rows", [np.s_[::8], np.arange(len(ROOM.cloud)).repeat(2)], ids=["sparse", "doubled"])
def test_surfaces_are_solid_at_any_spacing(rows):
    scene = Scene(Cloud(ROOM.cloud.xyz[rows], ROOM.cloud.rgb[rows]), ROOM.objects)
    assert views_of(COMMANDS[0], scene).views[0].alpha[100:].mean() > 0.97


@pytest.mark.parametrize("command", COMMANDS)
def test_marks_are_on_what_is_visible_and_cover_nothing_small(command):
    scores = score(ROOM, parse(command, vocabulary_of(ROOM)), Settings())
    shortlist = Shortlist(Context(ROOM, read_command(command), Settings()), scores)
    texts, rendered = list(shortlist.marks), render_pictures(shortlist)[0].rendered
    marks = place_letter_marks(rendered, texts, ROOM.objects)
    assert {mark.text for mark in marks} == {
        text for text, seen in zip(texts, rendered.areas, strict=True) if seen >= MIN_VISIBLE_PIXELS
    }
    for one, other in combinations(marks, 2):
        assert np.abs(np.subtract(one.corner, other.corner)).max() >= MARK_SIZE
    small = [item for item in ROOM.objects if max(item.size) < 0.5 and area(item, rendered.view) < 2500]
    for mark in marks:
        left, top = mark.corner
        u, v = mark.line_end or (left + MARK_SIZE // 2, top + MARK_SIZE // 2)
        assert texts[rendered.owner[v, u]] == mark.text
        under = rendered.view.point_index[top : top + MARK_SIZE, left : left + MARK_SIZE]
        assert under.shape == (MARK_SIZE, MARK_SIZE)
        assert all(item.contains(ROOM.cloud.xyz[under[under >= 0]]).sum() < 20 for item in small)
