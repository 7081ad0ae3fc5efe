"""Time the splat renderer beside its peers, in one run, on a cloud seen from the paper's camera.

    python benchmarks/render.py CLOUD.ply [--points 150000] [--pytorch3d] [--objects TABLE]

Open3D is timed where it is installed. PyTorch3D (scripts/pytorch3d_env.sh) takes minutes on a CPU, so only on request.
With a table, all of `hybrid`'s evidence is timed too, in clouds of up to 5 million points.
"""

import argparse
import runpy
import statistics
import time
import timeit
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from ground3d import Grounder, Scene
from ground3d.geometry.cloud import Cloud
from ground3d.rendering.cameras import paper_camera, paper_radius
from ground3d.rendering.render import render
from ground3d.world.objects import SceneObject


def resampled(cloud, count):
    """Return the same room with `count` points in random order, which is the worst for the processor's cache."""
    rng = np.random.default_rng(0)
    rows = rng.integers(len(cloud), size=count)
    rgb = np.full((count, 3), 128, np.uint8) if cloud.rgb is None else cloud.rgb[rows]
    return Cloud.from_finite(cloud.xyz[rows] + rng.normal(0, 0.005, (count, 3)), rgb)


def median_seconds(draw, repeat=31):
    draw()
    return statistics.median(timeit.repeat(draw, number=1, repeat=repeat))


def open3d_seconds(cloud, camera):
    import open3d

    tensor = open3d.core.Tensor
    points = open3d.t.geometry.PointCloud(tensor(cloud.xyz))
    points.point.colors = tensor(np.float32(cloud.rgb / 255))
    view = camera.width, camera.height, tensor(camera.intrinsic), tensor(camera.world_to_camera)
    return median_seconds(lambda: points.project_to_rgbd_image(*view, depth_scale=1.0, depth_max=100.0))


def time_larger_clouds(scene, command, resolution):
    """Print how rendering scales with the cloud. The first command in a cloud fills its caches."""
    grounder = Grounder(mode="hybrid")
    grounder.evidence(scene, command)
    print(f"\n{'points':>10}{'render, ms':>14}{'first evidence':>16}{'later evidence':>16}")
    for count in (150_000, 500_000, 1_500_000, 5_000_000):
        grown = Scene(resampled(scene.cloud, count), scene.objects)
        camera = paper_camera(grown.cloud, [scene.objects[0]], resolution)
        start = time.perf_counter()
        grounder.evidence(grown, command)
        first = time.perf_counter() - start
        later = median_seconds(partial(grounder.evidence, grown, command), 7)
        drawn = median_seconds(partial(render, grown.cloud, camera, paper_radius(resolution)), 7)
        print(f"{count:10,}{drawn * 1000:14.0f}{first * 1000:16.0f}{later * 1000:16.0f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("cloud")
    parser.add_argument("--points", type=int, default=150_000)
    parser.add_argument("--resolution", type=int, default=1000)
    parser.add_argument("--pytorch3d", action="store_true")
    parser.add_argument("--objects")
    parser.add_argument("--command", default="the backpack closer to the piano")
    options = parser.parse_args()

    cloud = resampled(Scene.load(cloud=options.cloud).cloud, options.points)
    anchor = SceneObject(
        id=0, detected_label="anchor", center=tuple((cloud.mean + cloud.bounds[0]) / 2), size=(0, 0, 0)
    )
    camera, radius = paper_camera(cloud, [anchor], options.resolution), paper_radius(options.resolution)
    ours = median_seconds(lambda: render(cloud, camera, radius))
    rows = {
        f"splat, discs of radius {radius:g}": ours,
        "splat, one pixel a point": median_seconds(lambda: render(cloud, camera, 0)),
    }
    if find_spec("open3d"):
        rows["Open3D, one pixel a point"] = open3d_seconds(cloud, camera)
    if options.pytorch3d:
        rasterize = runpy.run_path(Path(__file__).parents[1] / "tests/support/pytorch3d_env.py")["rasterize"]
        _, point_index, rows["PyTorch3D on the CPU, discs"] = rasterize(cloud.xyz, camera, radius)
        differing = (point_index != render(cloud, camera, radius).point_index).sum()
        print(f"PyTorch3D shows another point at {differing} of {point_index.size:,} pixels.")

    print(f"{len(cloud):,} points at {camera.width} x {camera.height}\n{'':30}{'ms':>10}{'ours / this':>14}")
    for name, seconds in rows.items():
        print(f"{name:30}{seconds * 1000:10.1f}{ours / seconds:14.2g}")
    if options.objects:
        time_larger_clouds(Scene.load(options.cloud, options.objects), options.command, options.resolution)


if __name__ == "__main__":
    main()
