"""Measures memory and time while a scene is built from 1,000 RGB-D frames or 300,000-point scans.

The frames are one room's, repeated with 1 cm of noise in each pose. No model is run: each frame gets the boxes of the
true objects in its view. The scans are synthetic, from a sensor that circles in a furnished room.
"""

import argparse
import os
import resource
import sys
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from time import perf_counter, process_time

import numpy as np

from ground3d import Scene
from ground3d.detection.detector import Detection
from ground3d.geometry.camera import project
from ground3d.io.frames_folder import read_frames
from ground3d.io.point_cloud2 import decode_cloud
from ground3d.mapping.builder import SceneBuilder
from ground3d.mapping.offline_detection import OfflineDetection
from ground3d.settings import SceneSettings

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from support.color_models import only_detector
from support.sensor_messages import cloud_message, tf_message
from support.world import CHAIR, DESK, scan_of


def report(done, builder):
    scene, peak = builder.scene, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{done:>12}: peak {peak:4.0f} MiB, {len(scene.cloud):9,} points, {len(scene.objects)} objects", flush=True)


def true_boxes(frame, truth):
    found = []
    for item in truth:
        pixels, depths = project(frame.color_camera, item.corners)
        low, high = np.clip([pixels.min(axis=0), pixels.max(axis=0)], 0, frame.color.shape[1::-1])
        if depths.min() > 0.3 and (high - low).min() > 10:
            found.append(Detection((*low, *high), ((item.label, 0.99),)))
    return found[:6]


def frames(data, count):
    room = list(read_frames(data / "frames/scene0378_00"))
    truth = [
        item for item in Scene.load(objects=data / "objects/truth/scene0378_00.json").objects if max(item.size) < 1.2
    ]
    builder, random, start = SceneBuilder("map", SceneSettings()), np.random.default_rng(0), process_time()
    for number, frame in enumerate(islice(cycle(room), count), start=1):
        pose = frame.depth_camera.world_to_camera.copy()
        pose[:3, 3] += random.normal(0, 0.01, 3)
        camera = replace(frame.depth_camera, world_to_camera=pose)
        builder.add_frame(
            replace(frame, color=frame.color.copy(), color_camera=camera, depth_camera=camera, stamp=number)
        )
        OfflineDetection(only_detector(lambda _, frame=frame: true_boxes(frame, truth))).process_keyframes(builder)
        if number % (count // 5) == 0:
            report(f"{number} frames", builder)
    print(f"{1000 * (process_time() - start) / count:.0f} ms of CPU a frame")


def scans(count):
    eyes = [(1.5 * np.cos(angle), 1.5 * np.sin(angle), 1.2) for angle in np.linspace(0, 5, 5)]
    sweeps = [(eye, scan_of([CHAIR, DESK], eye, 300_000)) for eye in eyes]
    builder, random, seconds, cpu, peer = SceneBuilder("map", SceneSettings()), np.random.default_rng(0), [], [], []
    for number, (eye, points) in enumerate(islice(cycle(sweeps), count), start=1):
        builder.add_transforms(tf_message("map", "lidar", eye, time=number / 5), static=False)
        message = cloud_message(points + random.normal(0, 0.005, points.shape), "lidar", number / 5)
        start, used = perf_counter(), process_time()
        builder.add_scan(message)
        seconds.append(perf_counter() - start)
        cpu.append(process_time() - used)
        if number % (count // 5) == 0:
            used = process_time()
            np.unique(np.floor(decode_cloud(message, 10**6).xyz / 0.02), axis=0)
            peer.append(process_time() - used)
            report(f"{number} scans", builder)
    print(
        f"a scan: {1000 * np.median(cpu):.0f} ms of CPU, {1000 * np.median(seconds):.0f} ms by the clock (5 Hz is 200)"
    )
    print(f"that is {np.median(cpu) / np.median(peer):.2f} of the time that numpy's `unique` takes to thin one scan")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stream", choices=["frames", "scans"])
    parser.add_argument("--data", type=Path, default=os.environ.get("GROUND3D_DATA", "../shared/data"))
    parser.add_argument("--count", type=int, default=1000)
    options = parser.parse_args()
    frames(options.data, options.count) if options.stream == "frames" else scans(options.count)
    print(f"load {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
