"""Copies this repository as a user would get it."""

import os
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
# The ROS wheels set these for this Python, and would lend another one their libraries.
SET_BY_WHEELS = ("PYTHONPATH", "LD_LIBRARY_PATH", "_ROS_WHEELS_BOOTSTRAP_COMPLETE")
ENVIRONMENT = {name: value for name, value in os.environ.items() if name not in SET_BY_WHEELS}


def copy_repository(folder):
    """Copy the working tree, less what git ignores."""
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, env=ENVIRONMENT, text=True).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
