"""Check places to stand against a brute-force search, on each scan in the evaluation data.

    python benchmarks/approach.py ../shared/data [--radius 0.25] [--grid] [--pictures DIR]

The search uses nothing of ground3d.navigation. It tries every point of a 2 cm lattice, by exact distances to the
cloud's points, and finds the floor by its normals. The robot starts at three seeded places in each scan.
"""

import argparse
import os
import time
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from PIL import Image, ImageDraw
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from ground3d import Scene
from ground3d.demo.room import load_room
from ground3d.geometry.cloud import Cloud
from ground3d.geometry.occupancy import decode_occupancy
from ground3d.navigation.approach import Approach, find_approach
from ground3d.settings import ApproachSettings

PITCH = 0.02
STEP = 0.1  # a point this far above the floor is an obstacle
SEEN = 0.15  # floor counts as seen this near one of its points
RAY = 0.03  # a point this near a line of sight blocks it
BOX_MARGIN = 0.08  # unless it is this near the object's box
ZOOM = 2


def floor_points(xyz):
    """Return low points that face up. Some floors tilt, so a second pass measures from a plane through the first's."""
    height = xyz[:, 2]
    for _ in range(2):
        low = xyz[height < np.percentile(height, 2) + 0.35]
        around = low[KDTree(low).query(low, 16)[1]]
        around -= around.mean(axis=1, keepdims=True)
        flat = low[np.abs(np.linalg.eigh(around.transpose(0, 2, 1) @ around)[1][:, 2, 0]) > 0.95]
        slope = np.linalg.lstsq(flat[:, :2] - flat[:, :2].mean(axis=0), flat[:, 2], rcond=None)[0]
        height = xyz[:, 2] - xyz[:, :2] @ slope
    return flat


class BruteForce:
    """Finds every position that a robot can reach in a scan, and checks an approach against them."""

    def __init__(self, xyz, settings):
        self.xyz, self.settings, self.points = xyz, settings, KDTree(xyz)
        self.flat = floor_points(xyz)
        self.flat_tree = KDTree(self.flat[:, :2])
        rise = xyz[:, 2] - self.ground(xyz[:, :2])
        self.obstacles = KDTree(xyz[(rise > STEP) & (rise < settings.robot_height), :2])
        self.floor = KDTree(xyz[np.abs(rise) <= STEP, :2])

        self.corner = xyz[:, :2].min(axis=0) - 0.5
        xs, ys = (np.arange(a, b, PITCH) for a, b in zip(self.corner, xyz[:, :2].max(axis=0) + 0.5, strict=True))
        self.lattice = np.stack(np.meshgrid(xs, ys), axis=-1)
        self.to_obstacle = self.obstacles.query(self.lattice)[0]
        self.seen = self.floor.query(self.lattice)[0] <= SEEN
        self.unseen = KDTree(self.lattice[~self.seen])
        positions = self.lattice[self.seen & (self.to_obstacle >= settings.robot_radius)]
        positions = positions[self.unseen.query(positions)[0] >= settings.robot_radius]
        tree = KDTree(positions)
        _, parts = connected_components(tree.sparse_distance_matrix(tree, 1.5 * PITCH), directed=False)
        self.reachable = KDTree(positions[parts == np.bincount(parts).argmax()])

    def ground(self, xy):
        return np.percentile(self.flat[self.flat_tree.query(xy, 60)[1], 2], 25, axis=-1)

    def in_range(self, item, xy):
        """Return which positions are within the standoff of the box. The ground truth's boxes have no yaw."""
        distance = np.linalg.norm((np.abs(xy - item.center[:2]) - np.array(item.size[:2]) / 2).clip(0), axis=-1)
        return distance <= self.settings.max_standoff + 1e-6

    def sees(self, item, xy):
        """Return whether the line from the top of the robot to any of 27 points in the box is clear."""
        half = np.array(item.size) / 2
        eye = np.array([*xy, self.ground(xy) + self.settings.robot_height])
        aims = item.center + (np.indices((3, 3, 3)).reshape(3, -1).T - 1) * half * 0.9
        for aim in aims:
            steps = np.linspace(eye, aim, int(np.linalg.norm(aim - eye) / 0.01) + 2)
            steps = steps[(np.abs(steps - item.center) > half + BOX_MARGIN).any(axis=1)]
            if np.isinf(self.points.query(steps, distance_upper_bound=RAY)[0]).all():
                return True
        return False

    def has_position(self, item):
        positions = self.reachable.data[self.in_range(item, self.reachable.data)]
        return any(self.sees(item, xy) for xy in np.random.default_rng(0).permutation(positions))

    def fault(self, item, approach):
        xy = np.array(approach.position[:2])
        bearing = np.arctan2(*(item.center[:2] - xy)[::-1])
        faults = {
            "in collision": self.obstacles.query(xy)[0] < self.settings.robot_radius,
            "over unseen floor": self.unseen.query(xy)[0] < self.settings.robot_radius - PITCH,
            "out of reach": self.reachable.query(xy)[0] > 2 * PITCH,
            "too far": not self.in_range(item, xy),
            "facing away": np.cos(bearing - approach.yaw) < 0.999,
            "no clear line": not self.sees(item, xy),
        }
        return next((name for name, found in faults.items() if found), None)

    def grid(self):
        """Return the grid that a mapper might publish, with cells of 5 cm."""
        size = np.ceil(np.array(self.lattice.shape[:2]) * PITCH / 0.05).astype(int)
        centers = self.corner + (np.indices(size).transpose(1, 2, 0)[..., ::-1] + 0.5) * 0.05
        values = np.where(self.floor.query(centers)[0] <= SEEN, 0, -1)
        values[tuple(((self.obstacles.data - self.corner) // 0.05).astype(int).T[::-1])] = 100
        position = SimpleNamespace(x=self.corner[0], y=self.corner[1], z=0)
        origin = SimpleNamespace(position=position, orientation=SimpleNamespace(x=0, y=0, z=0, w=1))
        info = SimpleNamespace(height=size[0], width=size[1], resolution=0.05, origin=origin)
        return decode_occupancy(SimpleNamespace(info=info, data=values.ravel()), np.eye(4))


def draw(truth, robot, outcomes, path):
    """Draw reachable floor in green, the robot in black, poses in blue, faulty ones in orange and misses in red."""
    pixels = np.full((*truth.seen.shape, 3), 200, np.uint8)
    pixels[truth.seen] = 255
    pixels[truth.reachable.query(truth.lattice, distance_upper_bound=PITCH / 2)[0] < np.inf] = (200, 240, 200)
    pixels[truth.to_obstacle < PITCH] = 90
    picture = Image.fromarray(pixels.repeat(ZOOM, axis=0).repeat(ZOOM, axis=1))
    canvas = ImageDraw.Draw(picture)

    def pixel(point):
        return tuple((np.array(point[:2]) - truth.corner) / PITCH * ZOOM)

    canvas.circle(pixel(robot), 6, "black")
    for item, approach, outcome in outcomes:
        if isinstance(approach, Approach):
            color = "blue" if outcome == "good" else "darkorange"
            canvas.circle(pixel(approach.position), truth.settings.robot_radius / PITCH * ZOOM, outline=color)
            canvas.line([pixel(approach.position), pixel(item.center)], color)
        elif outcome == "missed":
            canvas.circle(pixel(item.center), 5, "red")
    picture.transpose(Image.Transpose.FLIP_TOP_BOTTOM).save(path)


def milliseconds(function, *arguments):
    start = time.process_time()
    result = function(*arguments)
    return result, 1000 * (time.process_time() - start)


def time_new_clouds(settings):
    room = load_room()
    for count in (100_000, 300_000, len(room.cloud)):
        xyz = np.random.default_rng(0).permutation(room.cloud.xyz)[:count]
        times = [milliseconds(find_approach, room.objects[22], Cloud(xyz), room.objects, settings)[1] for _ in range(9)]
        print(f"first command on a new cloud of {count:,} points: {np.median(times):.0f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--radius", type=float)
    parser.add_argument("--grid", action="store_true", help="also give it an OccupancyGrid, made from the search's map")
    parser.add_argument("--pictures", type=Path)
    arguments = parser.parse_args()
    settings = ApproachSettings.of(robot_radius=arguments.radius)

    total, times = Counter(), []
    for path in sorted(arguments.data.glob("scans/*.ply")):
        scene = Scene.load(path, arguments.data / f"objects/truth/{path.stem}.json")
        truth = BruteForce(scene.cloud.xyz.astype(float), settings)
        grid = truth.grid() if arguments.grid else None
        items = {
            item: truth.has_position(item) for item in scene.objects if item.label not in ("wall", "floor", "ceiling")
        }
        counts = Counter()
        for x, y in np.random.default_rng(0).choice(truth.reachable.data, 3):
            outcomes = []
            for item, has_position in items.items():
                approach, spent = milliseconds(
                    find_approach, item, scene.cloud, scene.objects, settings, (x, y, 0), grid
                )
                if isinstance(approach, Approach):
                    outcome = truth.fault(item, approach) or "good"
                else:
                    outcome = "missed" if has_position else "rightly none"
                counts.update([outcome, *["with a place"] * (has_position or outcome == "good")])
                outcomes.append((item, approach, outcome))
                times.append(spent)
        print(path.stem, dict(sorted(counts.items())))
        total += counts
        if arguments.pictures:
            arguments.pictures.mkdir(parents=True, exist_ok=True)
            draw(truth, (x, y), outcomes, arguments.pictures / f"{path.stem}.png")

    print("all", dict(sorted(total.items())))
    print(f"a good place for {total['good'] / total['with a place']:.1%} of those that have one")
    print(f"in collision: {total['in collision']}")
    print("CPU time of a command: median {:.1f} ms, 95th percentile {:.1f} ms".format(*np.percentile(times, (50, 95))))
    time_new_clouds(settings)
    print(f"load: {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
