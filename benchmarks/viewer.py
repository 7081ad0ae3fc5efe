"""Time a million points from the opening of the page to the screen, beside bare viser with the same points.

The goal is 5 s. Chromium draws in software here, and the time includes its screenshots. Run it with PYTHONPATH=tests.
"""

import io
import tempfile
import time
from pathlib import Path

import numpy as np
import PIL.Image
import viser
from support.browser import chromium_page, viewer

from ground3d import Scene
from ground3d.demo.room import load_room

RED = (255, 0, 0)


def seconds_to_screen(url):
    """Return when the first screenshot that shows the red points was asked for, and when it came."""
    with chromium_page() as page:
        start = time.perf_counter()
        page.goto(url)
        while True:
            asked = time.perf_counter() - start
            pixels = np.asarray(PIL.Image.open(io.BytesIO(page.screenshot())).convert("RGB"), int)
            if (np.abs(pixels - RED).max(axis=2) < 90).sum() > 5000:
                return asked, time.perf_counter() - start


def main():
    room, rng = load_room(), np.random.default_rng(0)
    for count in (1_000_000, 5_000_000):
        xyz = room.cloud.xyz[rng.integers(len(room.cloud), size=count)] + rng.normal(0, 0.005, (count, 3))
        scene = Scene.from_arrays(xyz, np.tile(np.uint8(RED), (count, 1)), room.objects)
        with tempfile.TemporaryDirectory() as folder:
            scene.save(Path(folder, "room.scene"))
            start = time.perf_counter()
            with viewer(folder, "room.scene") as ours:
                ready = time.perf_counter() - start
                asked, came = seconds_to_screen(ours.url)
        print(
            f"{count:,} points: served after {ready:.1f} s; on screen {asked:.1f} to {came:.1f} s after the page opens"
        )
    peer = viser.ViserServer("127.0.0.1", verbose=False)
    peer.scene.add_point_cloud("/cloud", xyz[:1_000_000] - xyz.mean(axis=0), RED, point_size=0.012)
    peer.initial_camera.position = (0, -4, 9)
    print(
        "Bare viser, 1,000,000 points: {:.1f} to {:.1f} s".format(
            *seconds_to_screen(f"http://127.0.0.1:{peer.get_port()}")
        )
    )
    peer.stop()


if __name__ == "__main__":
    main()
