import os
import socket
import subprocess
from pathlib import Path

import pytest

from ground3d.io.tables import write_table
from ground3d.world.objects import ObjectTable, SceneObject


class _NeedsRos(pytest.Module):
    def collect(self):
        pytest.skip("Needs ROS in a confined network: scripts/confine.sh scripts/ros_env.sh pytest tests/ros")


def pytest_pycollect_makemodule(module_path, parent):
    return None if os.environ.get("GROUND3D_CONFINED") else _NeedsRos.from_parent(parent, path=module_path)


@pytest.fixture(scope="session")
def furniture():
    return ObjectTable(
        [
            SceneObject(id=1, detected_label="desk", center=(0.0, 0.0, 0.4), size=(1.4, 0.7, 0.8)),
            SceneObject(id=2, detected_label="chair", center=(1.0, 0.0, 0.45), size=(0.5, 0.6, 0.9), yaw=0.5),
            SceneObject(id=3, detected_label="chair", center=(4.0, 3.0, 0.45), size=(0.5, 0.6, 0.9)),
            SceneObject(id=4, detected_label="sofa", center=(0.0, 3.0, 0.4), size=(2.0, 0.9, 0.8)),
        ]
    )


@pytest.fixture(scope="session")
def furniture_file(furniture, tmp_path_factory):
    path = tmp_path_factory.mktemp("table") / "furniture.json"
    write_table(path, furniture)
    return path


@pytest.fixture(scope="session")
def discovered_late(tmp_path_factory):
    """Return a prefix for a command, whose subscriptions other nodes then discover seconds after its publishers."""
    library = tmp_path_factory.mktemp("preload") / "late_subscriptions.so"
    source = Path(__file__).parents[1] / "support/late_subscriptions.c"
    subprocess.run(["cc", "-shared", "-fPIC", "-o", library, source, "-ldl"], check=True)
    return ["env", f"LD_PRELOAD={library}"]


@pytest.fixture
def frozen_vlm():
    """Yield the address of a server that takes connections and never answers."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield f"http://127.0.0.1:{server.getsockname()[1]}/v1"
