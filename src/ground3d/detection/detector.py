"""Runs a 2D object detector on an image, and returns boxes that each have a score for every likely label."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files
from typing import Any, TypeAlias

import numpy as np
import PIL.Image

from ground3d.errors import ModelUnavailableError, one_line
from ground3d.geometry.arrays import Floats, Image
from ground3d.io.tables import normalize_label
from ground3d.settings import CLOSED_DETECTOR, OPEN_DETECTOR, DetectorSettings
from ground3d.torch_support import import_torch, import_transformers, load_model, loading, pick_device

_log = logging.getLogger(__name__)

_MIN_SCORE = 0.1  # of a box's best label; callers ask for more
_MIN_RUNNER_UP = 0.01
_MAX_LABELS = 5
_MAX_BOXES = 100
_NMS_IOU = 0.7
# OWLv2 scores low. This takes its 0.15 and 0.3 to 0.5 and 0.95, where DETR is about as confident.
_OWL_SLOPE, _OWL_SHIFT = 3.3, 5.7
_DETR_SIZE = {"shortest_edge": 480, "longest_edge": 800}  # its usual 800 takes thrice as long on a 640 x 480 frame
_ADVICE = "Download it with 'hf download NAME', or set 'detector' to an OWLv2 or DETR checkpoint's folder."


@dataclass(frozen=True)
class Detection:
    box: tuple[float, float, float, float]  # left, top, right, bottom, in pixels and inside the picture
    scores: tuple[tuple[str, float], ...]  # likely labels, best first; each score is a probability

    @property
    def label(self) -> str:
        return self.scores[0][0]

    @property
    def score(self) -> float:
        return self.scores[0][1]


ImageDetector: TypeAlias = Callable[[Image], list[Detection]]  # the most confident first


def open_detector(settings: DetectorSettings) -> ImageDetector:
    """Load the detector that the settings name. "auto" is OWLv2, or DETR if that is unavailable."""
    if settings.detector != "auto":
        return _TransformersDetector(settings.detector, settings)
    try:
        return _TransformersDetector(OPEN_DETECTOR, settings)
    except ModelUnavailableError as error:
        model = _TransformersDetector(CLOSED_DETECTOR, settings)
        _log.warning("%s Until then %s serves, which knows only COCO's 80 classes.", error, CLOSED_DETECTOR)
        return model


def vocabulary(extra: str = "") -> list[str]:
    """Return the built-in labels, then the comma-separated `extra` ones."""
    lines = (files(__package__) / "vocabulary.txt").read_text(encoding="utf-8").splitlines()
    names = [line for line in lines if not line.startswith("#")] + extra.split(",")
    return list(dict.fromkeys(filter(None, (normalize_label(name).lower() for name in names))))


class _TransformersDetector:
    """Wraps OWLv2, which is prompted with our vocabulary, or DETR, which has its own."""

    def __init__(self, name: str, settings: DetectorSettings) -> None:
        transformers = import_transformers("Detecting objects")
        self._torch = import_torch("Detecting objects")
        self._name = name
        device = pick_device(settings.detector_device)
        with loading(f"The detector {name!r}", _ADVICE.replace("NAME", name)):
            config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
            self._is_open_vocabulary = config.model_type == "owlv2"
            self._prompts: dict[str, Any] = {}
            if self._is_open_vocabulary:
                self._model = load_model(transformers.Owlv2ForObjectDetection, name, device, dtype="float32")
                processor = transformers.Owlv2Processor.from_pretrained(name)
                self.labels, self._prepare = vocabulary(settings.vocabulary), processor.image_processor
                self._prompts |= processor.tokenizer(
                    [f"a photo of a {label}" for label in self.labels],
                    padding="max_length",
                    max_length=config.text_config.max_position_embeddings,
                    truncation=True,
                    return_tensors="pt",
                ).to(device)
            elif config.model_type == "detr":
                self._model = load_model(transformers.DetrForObjectDetection, name, device, dtype="float32")
                self.labels = [normalize_label(config.id2label[index]) for index in range(config.num_labels)]
                self._prepare = transformers.DetrImageProcessor.from_pretrained(name, size=_DETR_SIZE)
            else:
                raise ValueError(f"it is a {config.model_type!r} model")
        if settings.vocabulary and not self._is_open_vocabulary:
            _log.warning("%s knows a fixed set of classes, so the setting 'vocabulary' has no effect.", name)

    def __call__(self, image: Image) -> list[Detection]:
        try:
            with self._torch.inference_mode():
                inputs = self._prepare(images=PIL.Image.fromarray(image), return_tensors="pt")
                outputs = self._model(**inputs.to(self._model.device), **self._prompts)
        except RuntimeError as error:  # out of memory, above all
            raise ModelUnavailableError(f"The detector {self._name!r} failed: {one_line(error)}") from error
        height, width = image.shape[:2]
        logits, boxes = outputs.logits[0].cpu(), outputs.pred_boxes[0].cpu().numpy()
        if self._is_open_vocabulary:  # it pads the picture to a square
            scores, scale = (_OWL_SLOPE * logits + _OWL_SHIFT).sigmoid(), (max(width, height),) * 4
        else:  # its last class is "nothing"
            scores, scale = logits.softmax(-1)[:, :-1], (width, height, width, height)
        corners = np.hstack([boxes[:, :2] - boxes[:, 2:] / 2, boxes[:, :2] + boxes[:, 2:] / 2]) * scale
        return _non_max_suppression(corners.clip(0, (width, height, width, height)), scores.numpy(), self.labels)


def _non_max_suppression(corners: Floats, scores: Floats, labels: list[str]) -> list[Detection]:
    """Keep the most confident of boxes that nearly coincide, with the others' labels as its runners-up."""
    areas = (corners[:, 2:] - corners[:, :2]).prod(axis=1)
    best = scores.max(axis=1)
    remaining = np.argsort(-best, kind="stable")
    remaining = remaining[(best[remaining] >= _MIN_SCORE) & (areas[remaining] >= 1)]
    found: list[Detection] = []
    while len(remaining) and len(found) < _MAX_BOXES:
        first = corners[remaining[0]]
        sides = np.minimum(corners[remaining, 2:], first[2:]) - np.maximum(corners[remaining, :2], first[:2])
        shared = sides.clip(0).prod(axis=1)
        same = shared >= _NMS_IOU * (areas[remaining] + areas[remaining[0]] - shared)
        pooled = scores[remaining[same]].max(axis=0)
        likely = [index for index in np.argsort(-pooled)[:_MAX_LABELS] if pooled[index] >= _MIN_RUNNER_UP]
        found.append(Detection(tuple(first.tolist()), tuple((labels[index], float(pooled[index])) for index in likely)))
        remaining = remaining[~same]
    return found
