"""Runs the 2D models on one keyframe, and keeps the little of it that a later search of the room needs."""

from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO

import numpy as np
import PIL.Image
from numpy.typing import NDArray
from scipy import ndimage

from ground3d.detection.lifting import Glimpse, lift
from ground3d.detection.models import Models
from ground3d.detection.segmented_frame import SegmentedFrame, cell_size
from ground3d.detection.segmenter import MASK_SIDE
from ground3d.detection.visibility import point_grid
from ground3d.geometry.arrays import Floats, Indices, Mask, Points
from ground3d.geometry.camera import Camera, RgbdFrame, project

_MAX_BOXES = 12  # of the detector's, the most confident; even its doubtful ones often outline some object


@dataclass(frozen=True, eq=False)
class KeyframeResult:
    """Holds what one keyframe gives the object memory at once, and what it gives the next search of the room."""

    observations: list[Glimpse]
    segmented: SegmentedFrame | None  # None without an image-text model, since no search could name its finds
    known_labels: frozenset[str] = frozenset()  # the 2D detector's


def process_keyframe(frame: RgbdFrame, models: Models) -> KeyframeResult:
    """Detect and segment the things in a frame. Without a segmenter, each detection's foreground is its mask."""
    detections = models.detector(frame.color) if models.detector else []
    observations = lift(frame, detections)
    if not models.image_text:
        return KeyframeResult(observations, None, models.known_labels)
    if models.segmenter:
        labels = [detection.scores for detection in detections[:_MAX_BOXES]]
        masks = models.segmenter(frame.color, [detection.box for detection in detections[:_MAX_BOXES]])
    else:
        labels, masks = [each.scores for each in observations], _masks_of(observations, frame.color_camera)
    jpeg = BytesIO()
    PIL.Image.fromarray(frame.color).save(jpeg, "JPEG", quality=92)
    segmented = SegmentedFrame(
        camera=frame.color_camera,
        stamp=frame.stamp,
        jpeg=jpeg.getvalue(),
        depth=_cell_depths(frame),
        packed_masks=np.packbits(masks.reshape(-1, MASK_SIDE**2), axis=1),
        detected_labels=tuple(labels),
    )
    return KeyframeResult(observations, segmented, models.known_labels)


def _cell_depths(frame: RgbdFrame) -> NDArray[np.float16]:
    """Register the depth image to the colour picture's cells, keeping the nearest depth in each."""
    points = point_grid(frame, stride=max(frame.depth.shape[1] // 320, 1)).reshape(-1, 3)
    cells, depths = _cells_of(points[np.isfinite(points[:, 0])], frame.color_camera)
    nearest = np.full(MASK_SIDE**2, np.nan)
    np.fmin.at(nearest, cells, depths)
    return nearest.reshape(MASK_SIDE, MASK_SIDE).astype(np.float16)


def _masks_of(observations: Sequence[Glimpse], camera: Camera) -> Mask:
    masks = np.zeros((len(observations), MASK_SIDE, MASK_SIDE), bool)
    for mask, observation in zip(masks, observations, strict=True):
        mask.flat[_cells_of(observation.points, camera)[0]] = True
        mask |= ndimage.binary_closing(mask, iterations=5)  # an observation keeps only a sample of its points
    return masks


def _cells_of(points: Points, camera: Camera) -> tuple[Indices, Floats]:
    """Return the cell and the depth of those points that are in the picture."""
    pixels, depths = project(camera, points)
    cells = np.floor((pixels + 0.5) / cell_size(camera))
    shown = (depths > 0) & ((cells >= 0) & (cells < MASK_SIDE)).all(axis=1)
    return cells[shown].astype(int) @ (1, MASK_SIDE), depths[shown]
