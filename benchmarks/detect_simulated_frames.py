"""Measure lifting and tracking on simulated frames: depth is rendered from scans, and true boxes stand in for DETR.

A camera looks around from several free positions. Each object that fills enough of a picture gets a 2D box around its
visible points, with its true label. So every error here is one of geometry.
A box is right if it has an IoU of 0.25 with a true object of its class that no more confident box took.
"""

import argparse
import os
import sys
from pathlib import Path

import numpy as np
from scipy.spatial import KDTree

from ground3d import Scene
from ground3d.detection.detector import Detection
from ground3d.geometry.box import iou
from ground3d.geometry.camera import RgbdFrame, look_at
from ground3d.mapping.builder import SceneBuilder
from ground3d.mapping.offline_detection import OfflineDetection
from ground3d.rendering.splat import splat
from ground3d.settings import SceneSettings

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from support.color_models import only_detector

ROOMS = {"training": ["0001", "0002", "0003", "0004", "0005"], "other": ["0011", "0050", "0086", "0196"]}
STRUCTURE = {"wall", "floor", "ceiling", "doorframe", "column", "object"}
WIDTH, HEIGHT, POSITIONS, HEADINGS = 320, 240, 6, 8
MIN_PIXELS = 300


def cameras(cloud):
    """Yield cameras at head height, over scanned floor that has nothing on it, and as far apart as can be."""
    xyz, floor = cloud.xyz, np.percentile(cloud.xyz[:, 2], 2)
    positions = xyz[xyz[:, 2] < floor + 0.1, :2]
    clearance = KDTree(xyz[(xyz[:, 2] > floor + 0.3) & (xyz[:, 2] < floor + 1.8), :2]).query(positions)[0]
    positions = positions[clearance > min(0.4, np.median(clearance))]
    chosen = [positions[0]]
    while len(chosen) < POSITIONS:
        chosen.append(positions[KDTree(chosen).query(positions)[0].argmax()])
    for number, position in enumerate(chosen):
        eye = np.array([*position, floor + 1.5])
        for heading in 2 * np.pi * (np.arange(HEADINGS) + number / POSITIONS) / HEADINGS:
            yield look_at(eye, eye + np.array([np.cos(heading), np.sin(heading), -0.45]), WIDTH, HEIGHT, 1.0)


def simulate(cloud, truth):
    """Yield each frame with its detections, which are keyed by their rows in `truth`."""
    owner = np.full(len(cloud), -1)
    for row, item in sorted(enumerate(truth), key=lambda entry: -np.prod(entry[1].size)):
        owner[item.contains(cloud.xyz) & (cloud.xyz[:, 2] > item.center[2] - 0.46 * item.size[2])] = row
    spacing = np.percentile(KDTree(cloud.xyz).query(cloud.xyz[::50], 5)[0][:, -1], 75)
    for stamp, camera in enumerate(cameras(cloud)):
        projection, reach = camera.intrinsic @ camera.world_to_camera[:3], 0.8 * spacing * camera.intrinsic[0, 0]
        depth, point = splat(cloud.xyz, projection, (HEIGHT, WIDTH), 1.0, reach, 0.3)
        depth = np.where((point >= 0) & (depth < 4.5), depth, np.nan)
        shown, detections = np.where(np.isfinite(depth), owner[point], -1), {}
        for row in np.flatnonzero(np.bincount(shown[shown >= 0]) >= MIN_PIXELS):
            low, high = np.percentile(np.argwhere(shown == row)[:, ::-1], [0.5, 99.5], axis=0)
            detections[row] = Detection((*(low - 0.5), *(high + 0.5)), ((truth[row].label, 0.99),))
        frame = RgbdFrame(color=cloud.rgb[point], depth=depth, color_camera=camera, depth_camera=camera, stamp=stamp)
        yield frame, detections


def match(boxes, wanted):
    """Return the IoU of each right box, the objects that were missed, and the wrong boxes."""
    overlaps, missed, wrong = [], list(wanted), []
    for box in sorted(boxes, key=lambda box: -box.scores[0][1]):
        best = max((item for item in missed if item.label == box.label), key=lambda item: iou(item, box), default=None)
        if best and iou(best, box) >= 0.25:
            missed.remove(best)
            overlaps.append(iou(best, box))
        else:
            wrong.append(box)
    return overlaps, missed, wrong


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rooms", choices=ROOMS)
    parser.add_argument("--data", type=Path, default=os.environ.get("GROUND3D_DATA", "../shared/data"))
    options = parser.parse_args()

    overlaps, wanted, wrong = [], 0, 0
    for room in (f"scene{number}_00" for number in ROOMS[options.rooms]):
        scene = Scene.load(options.data / f"scans/{room}.ply", options.data / f"objects/truth/{room}.json")
        truth = [item for item in scene.objects if item.label not in STRUCTURE]
        builder, seen = SceneBuilder("map", SceneSettings()), set()
        for frame, detections in simulate(scene.cloud, truth):
            seen |= detections.keys()
            builder.add_frame(frame)
            models = only_detector(lambda _, detections=detections: list(detections.values()))
            OfflineDetection(models).process_keyframes(builder)
        right, missed, false = match(builder.scene.objects, [truth[row] for row in seen])
        print(f"{room}: {len(right)} of {len(seen)}; missed {[item.label for item in missed]}")
        print(f"{'':14}false or duplicate: {[item.label for item in false]}")
        overlaps, wanted, wrong = overlaps + right, wanted + len(seen), wrong + len(false)
    print(f"found {len(overlaps)} of the {wanted} objects in view, at a median IoU of {np.median(overlaps):.2f}")
    print(f"false or duplicate: {wrong}")


if __name__ == "__main__":
    main()
