"""Tests which of the cache warmer's errors are logged."""

from queue import SimpleQueue

from ground3d.errors import NoSceneError
from ground3d.integration.live_scene import LiveScene
from ground3d.settings import SceneSettings
from ground3d_node.cache_warmer import CacheWarmer


def test_an_expected_error_is_quiet_and_any_other_is_logged_without_ending_the_thread(furniture):
    live, warmed, logged = LiveScene("map", "", SceneSettings.of(), {}), SimpleQueue(), SimpleQueue()
    errors = [NoSceneError("expected"), ZeroDivisionError("first"), ZeroDivisionError("second")]

    def warm(scene):
        error = errors.pop(0)
        warmed.put(scene)
        raise error

    warmer = CacheWarmer(live, warm, logged.put)
    try:
        for _ in range(len(errors)):
            live.builder.set_objects(furniture)
            warmed.get(timeout=60)
        assert "ZeroDivisionError: first" in logged.get(timeout=60)
        assert "ZeroDivisionError: second" in logged.get(timeout=60)
    finally:
        warmer.close()
