"""What a user installs holds all that the demo needs, and needs nothing that it does not declare."""

import subprocess
import sys

import pytest
from support.repository import ENVIRONMENT, copy_repository

from ground3d.demo.room import COMMANDS


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, env=ENVIRONMENT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as a git repository, less what git ignores."""
    folder = tmp_path_factory.mktemp("repository")
    copy_repository(folder)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Test"]):
        run(*git, *arguments, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def venv(tmp_path_factory):
    """One for both tests, so that the dependencies are installed once."""
    folder = tmp_path_factory.mktemp("venv")
    run(sys.executable, "-m", "venv", folder, cwd=folder)
    return folder


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_demo_runs_outside_the_checkout_without_torch(source, repository, venv, tmp_path):
    pip = venv / "bin/pip"
    if source == "wheel":
        run(pip, "wheel", "--no-deps", repository, cwd=tmp_path)
        (package,) = tmp_path.glob("*.whl")
    else:
        package = f"git+{repository.as_uri()}"
    run(pip, "uninstall", "--yes", "ground3d", cwd=tmp_path)
    run(pip, "install", "--no-compile", package, cwd=tmp_path)

    output = run(venv / "bin/ground3d", "demo", "--out", "pictures", cwd=tmp_path)

    assert "torch" not in run(pip, "freeze", cwd=tmp_path)
    assert all(command in output for command in COMMANDS)
    assert list((tmp_path / "pictures").rglob("*.png"))
