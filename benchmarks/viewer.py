"""Time a million points from the opening of the page to the screen, beside bare viser with the same points.

The goal is 5 s. Chromium draws in software here, which takes most of the time. Run it with PYTHONPATH=tests.
"""

import base64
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
    """Return when Chromium first showed the red points, from its own stream of frames."""
    with chromium_page() as page:
        session, shown = page.context.new_cdp_session(page), []

        def on_frame(frame):
            pixels = np.asarray(PIL.Image.open(io.BytesIO(base64.b64decode(frame["data"]))).convert("RGB"), int)
            if (np.abs(pixels - RED).max(axis=2) < 90).sum() > 5000:
                shown.append(frame["metadata"]["timestamp"])
            else:
                session.send("Page.screencastFrameAck", {"sessionId": frame["sessionId"]})

        session.on("Page.screencastFrame", on_frame)
        session.send("Page.startScreencast", {"format": "jpeg"})
        start = time.time()
        page.goto(url)
        while not shown:
            page.wait_for_timeout(100)
        return shown[0] - start


def main():
    room, rng = load_room(), np.random.default_rng(0)
    for count in (500_000, 5_000_000, 1_000_000):
        xyz = room.cloud.xyz[rng.integers(len(room.cloud), size=count)] + rng.normal(0, 0.005, (count, 3))
        scene = Scene.from_arrays(xyz, np.tile(np.uint8(RED), (count, 1)), room.objects)
        with tempfile.TemporaryDirectory() as folder:
            scene.save(Path(folder, "room.scene"))
            start = time.perf_counter()
            with viewer(folder, "room.scene") as ours:
                ready, seconds = time.perf_counter() - start, seconds_to_screen(ours.url)
        print(f"{count:,} points: served after {ready:.1f} s, and on screen {seconds:.1f} s after the page opens")
    peer = viser.ViserServer("127.0.0.1", verbose=False)
    peer.scene.add_point_cloud("/cloud", xyz - xyz.mean(axis=0), RED, point_size=0.012)
    peer.initial_camera.position = (0, -4, 9)
    print(f"Bare viser, {count:,} points: {seconds_to_screen(f'http://127.0.0.1:{peer.get_port()}'):.1f} s")
    peer.stop()


if __name__ == "__main__":
    main()
