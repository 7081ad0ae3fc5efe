"""Fills the library's caches once the scene stops changing, so that the first command is no slower than the rest."""

import traceback
from collections.abc import Callable
from threading import Event, Thread
from time import monotonic

from ground3d import Scene
from ground3d.errors import Ground3dError
from ground3d.integration.live_scene import LiveScene

_PERIOD_SECONDS = 0.25
_IDLE_RATIO = 10  # it waits this many times as long as the last run took, so that a map that changes often costs little


class CacheWarmer:
    """Calls `warm` in a thread of its own, once for each scene that stays the same for a whole period."""

    def __init__(self, live: LiveScene, warm: Callable[[Scene], None], log_error: Callable[[str], object]) -> None:
        self._live, self._warm, self._log_error = live, warm, log_error
        self._closing = Event()
        Thread(target=self._run, name="cache warmer", daemon=True).start()

    def close(self) -> None:
        self._closing.set()

    def _run(self) -> None:
        duration, previous, warmed = 0.0, None, None
        while not self._closing.wait(max(_PERIOD_SECONDS, _IDLE_RATIO * duration)):
            start, current = monotonic(), (self._live.scene.version, self._live.grid)
            if current == previous != warmed:
                warmed = current
                self._try_warming()
            duration, previous = monotonic() - start, current

    def _try_warming(self) -> None:
        try:
            self._warm(self._live.usable_scene())
            self._live.check_table_fits()
        except Ground3dError:
            pass  # such as a scene without objects: a command meets the same error, and its result reports it
        except Exception:
            self._log_error(f"Warming the caches failed. {traceback.format_exc()}")
