"""Runs the PyTorch3D backend in the environment that scripts/pytorch3d_env.sh makes."""

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from ground3d.rendering.render import NEAR

ROOT = Path(__file__).parents[2]
HOME = ROOT / ".cache" / "pytorch3d"
BACKEND = ROOT / "src" / "ground3d" / "rendering" / "pytorch3d_backend.py"

_PROGRAM = """
import runpy, sys, time
import numpy as np
backend, folder = sys.argv[1:]
rasterize = runpy.run_path(backend)["rasterize"]
given = np.load(folder + "/in.npz")
start = time.process_time()
depth, point_index = rasterize(
    given["xyz"], given["intrinsic"], given["pose"], tuple(given["shape"].tolist()), *given["lengths"].tolist()
)
np.savez(folder + "/out.npz", depth=depth, point_index=point_index, seconds=time.process_time() - start)
"""


def is_installed():
    return (HOME / "ready").exists()


def rasterize(xyz, camera, radius):
    """Return the depth, the point index, and the seconds of CPU time that they took on one core."""
    with TemporaryDirectory() as folder:
        np.savez(
            f"{folder}/in.npz",
            xyz=xyz,
            intrinsic=camera.intrinsic,
            pose=camera.world_to_camera,
            shape=(camera.height, camera.width),
            lengths=(radius, NEAR),
        )
        subprocess.run([HOME / "bin" / "python", "-I", "-c", _PROGRAM, BACKEND, folder], check=True)
        with np.load(f"{folder}/out.npz") as result:
            return result["depth"], result["point_index"], float(result["seconds"])
