"""Makes a scene that has come to rest ready for commands, so that the first is no slower than the others."""

from collections.abc import Callable
from contextlib import suppress
from threading import Event, Thread
from time import monotonic

from ground3d_node.scene_feed import Moment, SceneFeed

_PERIOD_SECONDS = 0.25
_REST = 10  # times as long as the last one took, so that a map that changes often costs little


class Rehearsals:
    def __init__(self, feed: SceneFeed, rehearse: Callable[[Moment], None]) -> None:
        self._feed, self._rehearse = feed, rehearse
        self._closing = Event()
        Thread(target=self._run, name="rehearsals", daemon=True).start()

    def close(self) -> None:
        self._closing.set()

    def _run(self) -> None:
        took, seen, rehearsed = 0.0, None, None
        while not self._closing.wait(max(_PERIOD_SECONDS, _REST * took)):
            start, now = monotonic(), (self._feed.builder.scene.version, self._feed.grid)
            if now == seen != rehearsed:
                rehearsed = now
                with suppress(Exception):  # a command meets the same fault, and its result reports it
                    self._rehearse(Moment(self._feed.usable_scene(), None))
            took, seen = monotonic() - start, now
