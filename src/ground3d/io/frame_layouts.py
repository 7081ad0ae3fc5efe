"""Lists the files of a folder of RGB-D frames, in the layouts of ScanNet's export, TUM RGB-D, Replica and 3DMatch."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pydantic import BaseModel, PositiveFloat, ValidationError

from ground3d.errors import InputError
from ground3d.geometry.arrays import Matrix
from ground3d.geometry.transforms import rotation_matrix
from ground3d.io.files import reading
from ground3d.io.images import DEFAULT_DEPTH_SCALE, MAX_SKEW, Intrinsics
from ground3d.io.scannet import read_alignment

_log = logging.getLogger(__name__)

_FRAME_RATE = 30  # of the layouts whose files carry no stamps
_MAX_TEXT_BYTES = 50_000_000
_PICTURES = (".jpg", ".jpeg", ".png")


@dataclass(frozen=True)
class FrameFiles:
    color: Path
    depth: Path
    pose: Matrix  # from the optical frame to the world; it is not finite where tracking was lost
    stamp: float


@dataclass(frozen=True)
class Recording:
    frames: list[FrameFiles]
    color_intrinsics: Intrinsics
    depth_intrinsics: Intrinsics
    depth_scale: float = DEFAULT_DEPTH_SCALE


def is_frames_folder(folder: Path) -> bool:
    return _reader_for(folder) is not None


def list_frames(folder: Path, intrinsics: Intrinsics | None) -> Recording:
    """List a folder's frames. `intrinsics` take the place of the folder's own, or of those that its layout implies."""
    return (_reader_for(folder) or _scannet)(folder, intrinsics)


def _reader_for(folder: Path) -> Callable[[Path, Intrinsics | None], Recording] | None:
    if (folder / "depth.txt").is_file():
        return _tum
    if (folder / "traj.txt").is_file() and (folder / "results").is_dir():
        return _replica
    if any(folder.glob("frame-*.depth.png")) or any(folder.glob("seq-*/frame-*.depth.png")):
        return _three_d_match
    return _scannet if (folder / "depth").is_dir() or (folder / "pose").is_dir() else None


def _scannet(folder: Path, intrinsics: Intrinsics | None) -> Recording:
    def numbered(name: str, *suffixes: str) -> dict[int, Path]:
        files = (file for file in (folder / name).glob("*") if file.stem.isdecimal())
        if found := {int(file.stem): file for file in files if file.suffix.lower() in suffixes}:
            return found
        raise InputError(
            f"{folder / name}: There are no files like 0{suffixes[0]}. Frames need color/, depth/ and pose/, or the "
            "layout of TUM RGB-D, Replica or 3DMatch."
        )

    colors, depths, poses = numbered("color", *_PICTURES), numbered("depth", ".png"), numbered("pose", ".txt")
    color_intrinsics, depth_intrinsics = (
        intrinsics or _read_intrinsics(folder / f"intrinsic/intrinsic_{stream}.txt") for stream in ("color", "depth")
    )
    info = folder / f"{folder.resolve().name}.txt"
    alignment = read_alignment(info) if info.exists() else np.eye(4)
    with np.errstate(invalid="ignore"):
        aligned = {number: alignment @ _read_pose(path) for number, path in poses.items()}
    return Recording(_complete_frames(folder, colors, depths, aligned), color_intrinsics, depth_intrinsics)


def _three_d_match(folder: Path, intrinsics: Intrinsics | None) -> Recording:
    """List one sequence, or all those of a scene, which share their world frame."""
    files = sorted([*folder.glob("frame-*.*.*"), *folder.glob("seq-*/frame-*.*.*")])
    names = [file.with_name(file.name.partition(".")[0]) for file in files]
    numbers = {name: number for number, name in enumerate(dict.fromkeys(names))}

    def of_kind(*endings: str) -> dict[int, Path]:
        return {numbers[name]: file for name, file in zip(names, files, strict=True) if file.name.endswith(endings)}

    colors, depths = of_kind(*(f".color{suffix}" for suffix in _PICTURES)), of_kind(".depth.png")
    poses = {number: _read_pose(path) for number, path in of_kind(".pose.txt").items()}
    intrinsics = intrinsics or _read_intrinsics(_here_or_above(folder, "camera-intrinsics.txt"))
    return Recording(_complete_frames(folder, colors, depths, poses), intrinsics, intrinsics)


class _ReplicaCamera(BaseModel):
    fx: float = 600.0
    fy: float = 600.0
    cx: float = 599.5
    cy: float = 339.5
    scale: PositiveFloat = 6553.5


class _ReplicaParameters(BaseModel):
    camera: _ReplicaCamera = _ReplicaCamera()


def _replica(folder: Path, intrinsics: Intrinsics | None) -> Recording:
    def numbered(prefix: str) -> dict[int, Path]:
        files = {file.stem.removeprefix(prefix): file for file in folder.glob(f"results/{prefix}*")}
        return {int(number): file for number, file in files.items() if number.isdecimal()}

    camera, parameters = _ReplicaCamera(), _here_or_above(folder, "cam_params.json")
    if parameters.exists():
        with reading(parameters, _MAX_TEXT_BYTES) as file:
            try:
                camera = _ReplicaParameters.model_validate_json(file.read().decode("utf-8-sig")).camera
            except (UnicodeError, ValidationError):
                raise InputError('It must be JSON, with fx, fy, cx, cy and scale under "camera".') from None
    path = folder / "traj.txt"
    rows = _numbers(path, _read_rows(path, 16, "a 4 x 4 matrix")).reshape(-1, 4, 4)
    poses = {number: _checked_pose(path, pose) for number, pose in enumerate(rows)}
    intrinsics = intrinsics or Intrinsics.of(camera.fx, camera.fy, camera.cx, camera.cy)
    frames = _complete_frames(folder, numbered("frame"), numbered("depth"), poses)
    return Recording(frames, intrinsics, intrinsics, camera.scale)


def _tum(folder: Path, intrinsics: Intrinsics | None) -> Recording:
    """Give each depth picture the colour picture and the pose that are nearest in time."""
    colors, depths = (_read_rows(folder / name, 2, "a stamp and a file") for name in ("rgb.txt", "depth.txt"))
    path = folder / "groundtruth.txt"
    trajectory = _numbers(path, _read_rows(path, 8, "a stamp, then tx ty tz qx qy qz qw"))
    color_stamps = _numbers(folder / "rgb.txt", [row[:1] for row in colors])[:, 0]
    frames = []
    for (stamp,), (_, name) in zip(_numbers(folder / "depth.txt", [row[:1] for row in depths]), depths, strict=True):
        color, sample = (int(np.abs(stamps - stamp).argmin()) for stamps in (color_stamps, trajectory[:, 0]))
        time, *position, x, y, z, w = trajectory[sample]
        if max(abs(color_stamps[color] - stamp), abs(time - stamp)) <= MAX_SKEW and np.hypot.reduce([x, y, z, w]) > 0:
            pose = np.eye(4)
            pose[:3, :3], pose[:3, 3] = rotation_matrix((x, y, z, w)), position
            frames.append(FrameFiles(folder / colors[color][1], folder / name, pose, stamp))
    _warn_of_incomplete(folder, len(depths) - len(frames))
    if not intrinsics:
        _log.warning("%s: The layout has no intrinsics, so a Kinect's are used. Set 'intrinsics' if not.", folder)
        intrinsics = Intrinsics.of(525, 525, 319.5, 239.5)
    return Recording(frames, intrinsics, intrinsics, depth_scale=5000)


def _complete_frames(
    folder: Path, colors: Mapping[int, Path], depths: Mapping[int, Path], poses: Mapping[int, Matrix]
) -> list[FrameFiles]:
    complete = sorted(colors.keys() & depths.keys() & poses.keys())
    _warn_of_incomplete(folder, len(colors.keys() | depths.keys() | poses.keys()) - len(complete))
    return [FrameFiles(colors[number], depths[number], poses[number], number / _FRAME_RATE) for number in complete]


def _warn_of_incomplete(folder: Path, count: int) -> None:
    if count:
        _log.warning("%s: Frames that lack their colour, depth or pose are left out: %d.", folder, count)


def _here_or_above(folder: Path, name: str) -> Path:
    above = folder.resolve().parent / name
    return above if above.exists() and not (folder / name).exists() else folder / name


def _read_intrinsics(path: Path) -> Intrinsics:
    if not path.exists():
        raise InputError(f"{path}: No such file or directory. Add it, or set 'intrinsics' to 'fx fy cx cy'.")
    matrix = _read_matrix(path)
    with reading(path):
        intrinsics = Intrinsics(matrix[:3, :3])
        if matrix[:2, 2].min() <= 0:
            raise InputError("The rows must be 'fx 0 cx', '0 fy cy' and '0 0 1', with cx and cy in pixels.")
        return intrinsics


def _read_pose(path: Path) -> Matrix:
    return _checked_pose(path, _read_matrix(path))


def _checked_pose(path: Path, pose: Matrix) -> Matrix:
    if not np.isfinite(pose).all():
        return np.full((4, 4), np.nan)
    rotation = pose[:3, :3]
    if pose.shape != (4, 4) or not np.allclose(
        [*(rotation @ rotation.T).flat, *pose[3]], [*np.eye(3).flat, 0, 0, 0, 1], atol=0.01
    ):
        raise InputError(f"{path}: A pose is a rigid 4 x 4 matrix from camera to world, row by row.")
    return pose


def _read_matrix(path: Path) -> Matrix:
    words = _read_text(path).split()
    try:
        # Windows' C library wrote infinity as 1.#INF and NaN as 1.#QNAN.
        values = np.array(["nan" if "#" in word else word for word in words], np.float64)
        return values.reshape((3, 3) if len(values) == 9 else (4, 4))
    except ValueError:
        raise InputError(f"{path}: The file must hold a 4 x 4 matrix: 16 numbers with spaces between them.") from None


def _read_rows(path: Path, width: int, content: str) -> list[list[str]]:
    """Return the words of each line that is no comment. There is at least one, and each has `width` words."""
    rows = [words for line in _read_text(path).splitlines() if (words := line.split()) and words[0][0] != "#"]
    if {len(row) for row in rows} != {width}:
        raise InputError(f"{path}: Each line must hold {content}, with spaces between them.")
    return rows


def _numbers(path: Path, rows: list[list[str]]) -> Matrix:
    try:
        return np.array(rows, np.float64)
    except ValueError as error:
        raise InputError(f"{path}: A number was expected: {error}.") from None


def _read_text(path: Path) -> str:
    with reading(path, _MAX_TEXT_BYTES) as file:
        return file.read().decode("utf-8-sig", errors="replace")
