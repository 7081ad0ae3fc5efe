"""Measure the whole way from a bare scan to an answer: boxes, names, ScanRefer's sentences and plain orders.

The figures are those of detect_frames.py, but every object counts, however few points it has. Walls, floors and
ceilings are not sought. A small change of the voxel grid moves ScanRefer's figure by several points, so each scan is
also turned about z before it is searched, and its boxes are turned back.
"""

import argparse
import json
import os
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
from detect_frames import measure, report

from ground3d import Scene
from ground3d.detection.cloud.classification import recognisable_labels
from ground3d.detection.cloud.detect import objects_in_cloud
from ground3d.geometry.arrays import vector, yaw_rotation
from ground3d.geometry.cloud import Cloud
from ground3d.world.objects import ObjectTable

ROOMS = [f"scene{number:04}_00" for number in (1, 2, 3, 4, 5, 11, 50, 86, 196)]


def detect(cloud, yaw, weights):
    """Return the scene of the objects that are found when the cloud is turned by `yaw`."""
    rotation = yaw_rotation(yaw)
    found = objects_in_cloud(Cloud((cloud.xyz @ rotation.T).astype(np.float32), cloud.rgb), weights)
    table = ObjectTable(replace(item, center=vector(item.center @ rotation), yaw=item.yaw - yaw) for item in found)
    return Scene(cloud, table, objects_from="cloud", known_labels=recognisable_labels())


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, default=os.environ.get("GROUND3D_DATA", "../shared/data"))
    parser.add_argument("--rooms", nargs="+", default=ROOMS)
    parser.add_argument("--yaws", nargs="+", type=float, default=[0, 0.3, 0.8, 1.3], help="In radians.")
    parser.add_argument("--weights", type=Path, help="Use ROOM.json here, from fit_cloud_selection.py --leave-one-out.")
    options = parser.parse_args()
    by_room, by_yaw = ({key: Counter() for key in keys} for keys in (options.rooms, options.yaws))
    seconds = []
    for room in options.rooms:
        cloud = Scene.load(cloud=options.data / f"scans/{room}.ply").cloud
        weights = json.loads((options.weights / f"{room}.json").read_text()) if options.weights else None
        for yaw in options.yaws:
            start = time.process_time()
            scene = detect(cloud, yaw, weights)
            seconds.append(time.process_time() - start)
            counts = measure(scene, room, options.data, min_points=0)
            by_room[room].update(counts)
            by_yaw[yaw].update(counts)
        report(f"{room}, at all yaws", by_room[room])
    for yaw, counts in by_yaw.items():
        report(f"all rooms, at yaw {yaw}", counts)
    report("all rooms, at all yaws", sum(by_yaw.values(), Counter()))
    print(f"A search takes {min(seconds):.1f} to {max(seconds):.1f} CPU s.")
    print("Goals: ScanRefer 38 %; 30 % named with 1.5 boxes.")


if __name__ == "__main__":
    main()
