"""The same frames give the same room in each data set's layout."""

import json

import numpy as np
import PIL.Image
import pytest
from scipy.spatial.transform import Rotation
from support.world import CHAIR, tour

from ground3d import Scene
from ground3d.errors import InputError
from ground3d.io.frames_folder import read_frames
from ground3d.settings import SceneSettings

FRAMES = tour([CHAIR])
(FX, _, CX), (_, FY, CY), _ = MATRIX = FRAMES[0].depth_camera.intrinsic
POSES = [np.linalg.inv(frame.depth_camera.world_to_camera) for frame in FRAMES]


def save_pictures(frame, color, depth, scale):
    for path, pixels in ((color, frame.color), (depth, np.rint(frame.depth * scale).astype(np.uint16))):
        path.parent.mkdir(parents=True, exist_ok=True)
        PIL.Image.fromarray(pixels).save(path)


def tum(folder):
    lines = {name: ["# a comment"] for name in ("rgb", "depth", "groundtruth")}
    for frame, pose in zip(FRAMES, POSES, strict=True):
        stamp = 1305031102.17 + frame.stamp
        names = {"rgb": f"rgb/{stamp + 0.012:.6f}.png", "depth": f"depth/{stamp:.6f}.png"}
        save_pictures(frame, folder / names["rgb"], folder / names["depth"], 5000)
        for stream, name in names.items():
            lines[stream].append(f"{name[len(stream) + 1 : -4]} {name}")
        numbers = [stamp - 0.004, *pose[:3, 3], *Rotation.from_matrix(pose[:3, :3]).as_quat()]
        lines["groundtruth"] += [" ".join(map(str, numbers)), f"{stamp + 0.5} 9 9 9 0 0 0 1"]
    for name, text in lines.items():
        (folder / f"{name}.txt").write_text("\r\n".join(text), "utf-8-sig")
    return folder, {"intrinsics": f"{FX}, {FY}, {CX}, {CY}"}


def replica(folder):
    for number, frame in enumerate(FRAMES):
        results = folder / "room0/results"
        save_pictures(frame, results / f"frame{number:06}.jpg", results / f"depth{number:06}.png", 6553.5)
    np.savetxt(folder / "room0/traj.txt", np.reshape(POSES, (-1, 16)))
    camera = {"w": 160, "h": 120, "fx": FX, "fy": FY, "cx": CX, "cy": CY, "scale": 6553.5}
    (folder / "cam_params.json").write_text(json.dumps({"camera": camera}))
    return folder / "room0", {}


def flat(folder, sequence="."):
    for number, (frame, pose) in enumerate(zip(FRAMES, POSES, strict=True)):
        name = folder / sequence / f"frame-{number:06}"
        save_pictures(frame, name.with_suffix(".color.png"), name.with_suffix(".depth.png"), 1000)
        np.savetxt(name.with_suffix(".pose.txt"), pose, delimiter="\t")
    np.savetxt(folder / "camera-intrinsics.txt", MATRIX)
    return folder / sequence, {}


def one_sequence(folder):
    return flat(folder, "seq-01")


def whole_scene(folder):
    return one_sequence(folder)[0].parent, {}


@pytest.mark.parametrize("write", [tum, replica, flat, one_sequence, whole_scene])
def test_a_layout_gives_the_frames_that_were_written(write, tmp_path, caplog):
    folder, settings = write(tmp_path)
    for read, written in zip(read_frames(folder, SceneSettings.of(**settings)), FRAMES, strict=True):
        np.testing.assert_allclose(read.points(), written.points(), atol=0.002)
    assert Scene.load(folder, **settings).cloud
    assert not caplog.text


def test_the_intrinsics_that_tums_layout_lacks_are_not_assumed_in_silence(tmp_path, caplog):
    Scene.load(tum(tmp_path)[0])
    assert "Set 'intrinsics'" in caplog.text


@pytest.mark.parametrize(
    ("write", "name", "content", "message"),
    [
        (tum, "groundtruth.txt", "1 2 3", "tx ty tz qx qy qz qw"),
        (tum, "groundtruth.txt", "1 0 0 0 0 0 0 w", "A number was expected"),
        (tum, "groundtruth.txt", "1 0 0 0 0 0 0 1", "No frame has"),
        (replica, "room0/traj.txt", "2 " * 16, "rigid"),
        (replica, "cam_params.json", "{", "must be JSON"),
        (flat, "camera-intrinsics.txt", None, "set 'intrinsics'"),
    ],
)
def test_a_fault_is_named(write, name, content, message, tmp_path):
    folder, settings = write(tmp_path)
    (tmp_path / name).write_text(content) if content else (tmp_path / name).unlink()
    with pytest.raises(InputError, match=message):
        Scene.load(folder, **settings)


def test_a_folder_in_no_layout_is_told_which_there_are(tmp_path):
    with pytest.raises(InputError, match="TUM RGB-D, Replica or 3DMatch"):
        Scene.load(tmp_path)
