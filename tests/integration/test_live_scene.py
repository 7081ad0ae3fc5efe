"""Tests when the node's scene loads the model that embeds the words of commands."""

from contextlib import closing
from queue import SimpleQueue

import pytest
from support.world import CHAIR, frame_of

from ground3d.detection.worker import DetectionWorker
from ground3d.errors import ModelUnavailableError
from ground3d.integration.live_scene import LiveScene
from ground3d.scoring.captions import TextEncoder
from ground3d.settings import IMAGE_TEXT_MODEL, SceneSettings


@pytest.mark.parametrize(("setting", "expected"), [("auto", [IMAGE_TEXT_MODEL]), ("mine", ["mine"]), ("none", [])])
def test_the_text_model_starts_to_load_at_the_first_keyframe(monkeypatch, setting, expected):
    def refuse(*_):
        raise ModelUnavailableError("No process is started here.")

    loaded, warnings = [], SimpleQueue()
    monkeypatch.setattr(TextEncoder, "preload", lambda encoder: loaded.append(encoder._name))
    monkeypatch.setattr(DetectionWorker, "run", refuse)
    with closing(LiveScene("map", "", SceneSettings(image_text_model=setting), {})) as live:
        live.start_detection(warnings.put)
        assert not loaded
        live.builder.add_frame(frame_of([CHAIR]))
        warnings.get(timeout=60)

    assert loaded == expected
