"""Tests `ground3d detect`'s progress, its resuming and `.sens` files, with stand-in models."""

import os
import signal
import subprocess
import sys
import zlib
from pathlib import Path

import numpy as np
import pytest
from support.benchmark import cli  # noqa: F401
from support.color_models import CABINET, use_color_models
from support.sens import write_sens
from support.world import CHAIR, detect_by_color, export, tour

from ground3d import Scene

FRAMES = tour([CHAIR, CABINET])
DETECT = ["detect", "frames", "--out", "room.json"]
CACHE = Path("cache/ground3d")

# The third keyframe never ends, so the program is certain to be in the middle of it when the signal comes.
STALLED_DETECT = """
import itertools, signal, sys, time, pytest
from support.color_models import use_color_models
from support.world import detect_by_color
from ground3d.cli.app import main
calls = itertools.count(1)
def detect(image):
    if next(calls) == 3:
        print("stalled", file=sys.stderr, flush=True)
        time.sleep(100)
    return detect_by_color(image)
use_color_models(patch := pytest.MonkeyPatch())
patch.setattr("ground3d.detection.models.open_detector", lambda _: detect)
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits none
main()
"""


@pytest.fixture
def detector(cli, monkeypatch):  # noqa: F811
    """Write the frames, and return a stand-in detector that counts its `calls` and is interrupted at `fatal_call`."""

    def detect(image):
        detect.calls += 1
        if detect.calls == detect.fatal_call:
            raise KeyboardInterrupt
        return detect_by_color(image)

    detect.calls = detect.fatal_call = 0
    export(Path("frames"), FRAMES)
    use_color_models(monkeypatch)
    monkeypatch.setattr("ground3d.detection.models.open_detector", lambda _: detect)
    return detect


def test_progress_goes_to_stderr_as_lines_or_on_a_terminal_as_bars(cli, detector, monkeypatch):  # noqa: F811
    printed = cli(*DETECT)
    assert printed.out == ""
    assert printed.err.splitlines()[:4] == [f"Frames: {done} of 3" for done in range(4)]
    assert printed.err.splitlines()[-3].startswith("Naming photographs: ")

    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    assert "3/3" in cli(*DETECT).err


@pytest.mark.parametrize(("number", "code"), [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGKILL, -9)])
def test_a_run_that_a_signal_ended_resumes_and_gives_the_same_table(cli, detector, number, code):  # noqa: F811
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-c", STALLED_DETECT, *DETECT]
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as process:
        assert "stalled\n" in process.stderr
        process.send_signal(number)
        last_words = process.stderr.read()
    assert (process.returncode, Path("room.json").exists()) == (code, False)
    assert last_words.startswith("Interrupted. The same command will resume") == (number != signal.SIGKILL)

    assert "an interrupted run had done: 2." in cli(*DETECT).err
    assert (detector.calls, list(CACHE.rglob("*.npz"))) == (1, [])
    cli("detect", "frames", "--out", "uninterrupted.json")
    assert Path("room.json").read_text() == Path("uninterrupted.json").read_text()


def damage_a_kept_result():
    path = next(CACHE.rglob("*.npz"))
    path.write_bytes(path.read_bytes()[:1000])


@pytest.mark.parametrize(
    ("change", "options", "redone"),
    [
        (damage_a_kept_result, [], 1),
        (lambda: Path("frames/color/0.png").write_bytes(Path("frames/color/2.png").read_bytes()), [], 1),
        (lambda: None, ["--set", "vocabulary=harp"], 2),
    ],
)
def test_a_kept_result_that_is_damaged_or_outdated_is_made_again(cli, detector, change, options, redone):  # noqa: F811
    detector.fatal_call = 3
    cli(*DETECT, code=130)
    change()
    cli(*DETECT, *options)

    assert detector.calls == 3 + redone + 1


def test_a_cache_that_cant_be_written_costs_one_warning(cli, detector, caplog):  # noqa: F811
    Path("cache").write_text("a file")

    assert "1 cabinet" in cli(*DETECT).err
    assert caplog.text.count("can't be resumed") == 1


@pytest.mark.parametrize("microseconds_apart", [33_333, 0])
def test_a_sens_file_gives_its_objects_with_or_without_stamps(cli, detector, microseconds_apart):  # noqa: F811
    intrinsic = np.eye(4)
    intrinsic[:3, :3] = FRAMES[0].depth_camera.intrinsic
    records = [
        (
            np.linalg.inv(frame.depth_camera.world_to_camera),
            frame.color.tobytes(),
            zlib.compress(np.rint(frame.depth * 1000).astype("<u2")),
        )
        for frame in FRAMES
    ]
    write_sens(Path("room.sens"), records, (0, 1), (160, 120) * 2, intrinsic, microseconds_apart)

    assert "Frames: 3 of 3" in cli("detect", "room.sens", "--save", "room.scene").err
    scene = Scene.load("room.scene")
    found = {item.label: item.center for item in scene.objects if item.id in scene.embeddings}
    assert found == {block.label: pytest.approx(block.center, abs=0.15) for block in (CHAIR, CABINET)}
