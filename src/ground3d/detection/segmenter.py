"""Cuts a picture into masks of things and of their parts with SAM 2, which needs no class names."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
import PIL.Image

from ground3d.errors import ModelUnavailableError, one_line
from ground3d.geometry.arrays import Floats, Image, Mask
from ground3d.torch_support import fastest_dtype, import_torch, import_transformers, load_model, loading, pick_device

MASK_SIDE = 128  # masks are square, whatever the picture's shape

_PURPOSE = "Segmenting frames"
_INPUT_SIDE = 4 * MASK_SIDE  # half of what SAM 2 was trained on, which is five times as fast
_GRID = 8, 6  # across and down a picture; every other point, as on a chessboard, is asked for three masks
_BATCH = 16
_MIN_QUALITY, _MIN_STABILITY = 0.3, 0.5  # low, since masks of whole objects score less than those of their parts

# From a picture and boxes in it, a mask for each box and then any number of others, as (masks, side, side).
Segmenter: TypeAlias = Callable[[Image, Sequence[tuple[float, float, float, float]]], Mask]


class Sam2Segmenter:
    """Prompts SAM 2 with each box, and with a grid of points."""

    def __init__(self, name: str, device: str) -> None:
        transformers = import_transformers(_PURPOSE)
        self._torch = import_torch(_PURPOSE)
        self._name = name
        device = pick_device(device)
        self._uses_bfloat16 = fastest_dtype(device) == "bfloat16"
        advice = f"Download it with 'hf download {name}', or set 'segmenter' to a SAM 2 checkpoint or to 'none'."
        with loading(f"The segmenter {name!r}", advice):
            config = transformers.Sam2Config.from_dict(transformers.Sam2Config.get_config_dict(name)[0])
            config.prompt_encoder_config.image_size = _INPUT_SIDE
            config.vision_config.backbone_feature_sizes = [[_INPUT_SIDE // stride] * 2 for stride in (4, 8, 16)]
            self._model = load_model(transformers.Sam2Model, name, device, config=config, dtype="float32")
            self._prepare = transformers.Sam2ImageProcessor(size={"height": _INPUT_SIDE, "width": _INPUT_SIDE})

    def __call__(self, image: Image, boxes: Sequence[tuple[float, float, float, float]]) -> Mask:
        height, width = image.shape[:2]
        cells = np.indices(_GRID[::-1]).reshape(2, -1).T[:, ::-1]
        grid = (cells[cells.sum(axis=1) % 2 == 0] + 0.5) / _GRID
        try:
            with self._torch.inference_mode(), self._torch.autocast("cpu", enabled=self._uses_bfloat16):
                pixels = self._prepare(PIL.Image.fromarray(image), return_tensors="pt")["pixel_values"]
                features = self._model.get_image_embeddings(pixels.to(self._model.device))
                of_boxes, _ = self._decode(features, "input_boxes", np.reshape(boxes, (-1, 4)) / ((width, height) * 2))
                of_points, quality = self._decode(features, "input_points", grid.reshape(-1, 1, 2))
        except RuntimeError as error:  # out of memory, above all
            raise ModelUnavailableError(f"The segmenter {self._name!r} failed: {one_line(error)}") from error
        stability = (of_points > 1).sum(axis=(1, 2)) / (of_points > -1).sum(axis=(1, 2)).clip(1)
        best_first = np.argsort(-quality, kind="stable")
        kept = best_first[((quality >= _MIN_QUALITY) & (stability >= _MIN_STABILITY))[best_first]]
        return np.concatenate([of_boxes, of_points[kept]]) > 0

    def _decode(self, features: Any, kind: str, prompts: Floats) -> tuple[Floats, Floats]:
        """Return the logits and the predicted IoU of each mask. `prompts` are shares of the picture's sides."""
        logits, quality = [np.empty((0, MASK_SIDE, MASK_SIDE), np.float32)], [np.empty(0, np.float32)]
        for start in range(0, len(prompts), _BATCH):
            batch = self._torch.tensor(prompts[None, start : start + _BATCH] * _INPUT_SIDE).float()
            output = self._model(
                image_embeddings=features,
                multimask_output=kind == "input_points",
                **{kind: batch.to(self._model.device)},
            )
            logits.append(output.pred_masks[0].flatten(0, 1).float().cpu().numpy())
            quality.append(output.iou_scores[0].flatten().float().cpu().numpy())
        return np.concatenate(logits), np.concatenate(quality)
