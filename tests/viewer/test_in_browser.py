"""Uses `ground3d view` as a person would, in headless Chromium."""

import io
import signal
from dataclasses import replace

import numpy as np
import PIL.Image
import pytest
from playwright.sync_api import expect
from support.browser import choose, enter, page, press, viewer  # noqa: F401
from support.rooms import with_field

from ground3d import Scene
from ground3d.demo.room import load_room
from ground3d.drawing.answer import ANSWER_COLOR
from ground3d.world.objects import ObjectTable

ROOM = load_room()
SOFA = next(item for item in ROOM.objects if item.label == "sofa")
FEW_POINTS = ("--points", 20_000)  # since Chromium draws in software here
MIDDLE = (700, 500)


@pytest.fixture
def small_room(tmp_path):
    """Save the demo room with few points, and with a doubtful, photographed sofa."""
    doubtful = replace(SOFA, scores=(("sofa", 0.4), ("<b>x</b>", 0.3)))
    objects = ObjectTable(doubtful if item is SOFA else item for item in ROOM.objects)
    with_field(
        Scene(ROOM.cloud.sample(20_000), objects), "photograph", {SOFA.id: np.full((40, 60, 3), 99, np.uint8)}
    ).save(tmp_path / "room.scene")
    return tmp_path / "room.scene"


def shows(page, part, text):  # noqa: F811
    expect(page.locator(f"#{part}")).to_contain_text(text)


def pixels_of(page, color):  # noqa: F811
    view = np.asarray(PIL.Image.open(io.BytesIO(page.screenshot())).convert("RGB"), int)[:, :900]
    return int((np.abs(view - color).max(axis=2) < 45).sum())


def test_ask_rename_ask_by_the_new_name_save_and_reopen(page, tmp_path):  # noqa: F811
    with viewer(tmp_path, *FEW_POINTS) as demo:
        page.goto(demo.url)
        shows(page, "message", f"20,000 of the {len(ROOM.cloud):,} points are shown.")
        enter(page, "Command", "go to the chair")
        shows(page, "answer", "Which one do you mean")
        enter(page, "Command", "the red one")
        shows(page, "answer", "Stand at")
        assert any(pixels_of(page, ANSWER_COLOR) > 300 for _ in range(5))

        choose(page, "Object", f"{SOFA.id}: sofa")
        shows(page, "object", f"id {SOFA.id}")
        enter(page, "Name", "Bertha")
        shows(page, "message", "is now 'Bertha'. There are unsaved edits.")
        enter(page, "Command", "go to Bertha")
        shows(page, "answer", f"Bertha {SOFA.id} (")
        shows(page, "answer", "Found.")
        press(page, "Save")
        shows(page, "message", f"Saved to {tmp_path / 'demo.scene'}.")
        assert "unsaved" not in demo.stop()

    with viewer(tmp_path, "demo.scene", *FEW_POINTS) as reopened:
        page.goto(reopened.url)
        enter(page, "Command", "where is Bertha?")
        shows(page, "answer", f"Bertha {SOFA.id} (")


def test_every_edit_and_undo_and_an_exit_that_loses_none(page, small_room):  # noqa: F811
    with viewer(small_room.parent, small_room) as room:
        page.goto(room.url)
        choose(page, "Object", f"{SOFA.id}: sofa (doubt 60%)")
        shows(page, "object", "Likely names: sofa 40%, <b>x</b> 30%")
        expect(page.locator("img[src^='blob:']")).to_be_visible()
        enter(page, "Turn in degrees", "45")
        press(page, "Set box")
        shows(page, "message", "has its new box")
        press(page, "Delete")
        shows(page, "message", "is deleted")
        press(page, "Undo")
        shows(page, "object", f"sofa, id {SOFA.id}")
        nearest = min(
            (item for item in ROOM.objects if item is not SOFA),
            key=lambda item: np.linalg.norm(np.subtract(item.center, SOFA.center)),
        )
        choose(page, "Merge with", f"{nearest.id}: {nearest.label}")
        press(page, "Merge")
        shows(page, "message", "is now a part of")

        enter(page, "New name", "[x](y) <b>x</b>")
        press(page, "Object")
        shows(page, "message", "Click on the object")
        page.mouse.click(*MIDDLE)
        shows(page, "message", "'[x](y) <b>x</b>' is added")
        shows(page, "object", "[x](y) <b>x</b>, id")
        assert not page.locator("a[href='y'], b:text-is('x')").count()
        enter(page, "New name", "Bay 7")
        press(page, "Area")
        for corner, asked in (((560, 600), "one corner"), ((660, 680), "opposite corner")):
            shows(page, "message", asked)
            page.mouse.click(*corner)
        shows(page, "message", "'Bay 7 area' is added")
        page.mouse.click(20, 900)
        shows(page, "object", "Click an object")
        page.mouse.click(610, 640)
        shows(page, "object", ", id ")

        ROOM.save(small_room)
        press(page, "Save")
        shows(page, "message", "changed by another program")
        assert "room-unsaved.scene" in room.stop(signal.SIGTERM)

    assert len(Scene.load(small_room).cloud) == len(ROOM.cloud)
    edited = Scene.load(small_room.with_name("room-unsaved.scene")).objects
    assert [item.label for item in edited][-2:] == ["[x](y) <b>x</b>", "Bay 7 area"]
    assert (edited.with_id(SOFA.id).yaw, edited.with_id(nearest.id)) == (pytest.approx(np.pi / 4), None)
