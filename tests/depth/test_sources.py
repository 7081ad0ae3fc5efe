import sys
from math import radians

import numpy as np
import PIL.Image
import pytest
from support.panels import CAMERA, cloud_of, panel
from support.tiny_depth import save_tiny_depth

from ground3d.depth.relational_text import describe_depth
from ground3d.depth.sources import open_depth
from ground3d.errors import MissingExtraError, ModelUnavailableError, UnusableReplyError
from ground3d.geometry.camera import look_at
from ground3d.rendering.marks import place_marks
from ground3d.rendering.render import render
from ground3d.settings import Settings

PANELS = [panel(10, -1, 2), panel(200, 1, 4)]
CLOUD = cloud_of(PANELS)
VIEW = render(CLOUD, CAMERA, 2)


def test_the_zbuffer_needs_no_torch_and_a_model_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    depth_map = open_depth("zbuffer")(VIEW)
    assert (depth_map[100, 50], depth_map[100, 125]) == (-2, -4)
    with pytest.raises(MissingExtraError, match="'models' extra"):
        open_depth("auto")


@pytest.mark.parametrize(("kind", "larger_is"), [("relative", "closer to"), ("metric", "farther from")])
def test_the_direction_of_each_scale(tmp_path, kind, larger_is):
    """Random weights know nothing of depth, but transformers' own pipeline tells us where their output is larger."""
    from transformers import pipeline

    folder = save_tiny_depth(tmp_path, kind)
    raw = pipeline("depth-estimation", folder, device="cpu")(PIL.Image.fromarray(VIEW.image))["predicted_depth"]
    marks = place_marks(CAMERA, PANELS)
    at_mark = {mark.object_id: float(raw[mark.v, mark.u]) for mark in marks}
    smaller, larger = sorted(PANELS, key=lambda item: at_mark[item.id])

    depth_map = open_depth(folder, "cpu")(VIEW)
    np.testing.assert_allclose(depth_map, raw.numpy() * (1 if kind == "relative" else -1), rtol=1e-4, atol=1e-7)
    first = describe_depth(depth_map, VIEW, marks, [larger], [smaller], "behind", Settings(patch=1)).sentences[0]
    assert first.text.startswith(f"Object {larger.id} is {larger_is} the camera than object {smaller.id}")


def test_the_map_has_the_shape_of_the_view_and_depends_on_it(tmp_path):
    source = open_depth(save_tiny_depth(tmp_path))
    camera = look_at((0, 0, 0), (0, 1, 0), 120, 70, radians(90))
    both, one = source(render(CLOUD, camera, 2)), source(render(cloud_of(PANELS[:1]), camera, 2))
    assert both.shape == (70, 120)
    assert not np.array_equal(both, one)


def rewrite_weights(folder, change):
    from safetensors.numpy import load_file, save_file

    weights = load_file(folder / "model.safetensors")
    change(weights)
    save_file(weights, folder / "model.safetensors", {"format": "pt"})


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda folder: (folder / "config.json").unlink(), "config.json"),
        (lambda folder: (folder / "config.json").write_text('{"model_type": "glpn"}'), "'glpn' model"),
        (lambda folder: (folder / "model.safetensors").write_bytes(b"cut"), "header"),
        (lambda folder: (folder / "model.safetensors").rename(folder / "pytorch_model.bin"), "model.safetensors"),
        (lambda folder: rewrite_weights(folder, lambda weights: weights.pop("head.conv1.bias")), "weights are missing"),
    ],
)
def test_a_broken_checkpoint_gets_one_line(tmp_path, damage, cause):
    save_tiny_depth(tmp_path)
    damage(tmp_path)
    with pytest.raises(ModelUnavailableError, match=f"{cause}.*'zbuffer'") as caught:
        open_depth(str(tmp_path))
    assert "\n" not in str(caught.value)


def test_a_map_of_nan_is_refused(tmp_path):
    save_tiny_depth(tmp_path)
    rewrite_weights(tmp_path, lambda weights: weights.update({"head.conv3.bias": np.float32([np.nan])}))
    with pytest.raises(UnusableReplyError, match="NaN"):
        open_depth(str(tmp_path))(VIEW)
