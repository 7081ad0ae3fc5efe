"""No real recording is among the evaluation data, so these tests write the format themselves."""

import tracemalloc
import zlib
from io import BytesIO

import numpy as np
import PIL.Image
import pytest
from support import sens

from ground3d.errors import InputError
from ground3d.geometry.camera import project
from ground3d.io.sens import read_sens
from ground3d.io.tables import read_table

COLOR = np.random.default_rng(0).integers(0, 255, (12, 16, 3), np.uint8)
DEPTH = np.array([[0, 1000, 1000, 1000], [2000, 2000, 2500, 2000]], "<u2")
INTRINSIC = np.array([[2, 0, 1, 0], [0, 2, 1, 0], [0, 0, 1, 0], [0, 0, 0, 1]])
LOST = np.full((4, 4), -np.inf)


def pose_at(x):
    return np.eye(4) + x * np.eye(4, k=3)


def write_sens(path, frames, codecs=(0, 0), sizes=(16, 12, 4, 2), intrinsic=INTRINSIC):
    return sens.write_sens(path, frames, codecs, sizes, intrinsic)


def write_raw_sens(path, poses, **header):
    return write_sens(path, [(pose, COLOR.tobytes(), DEPTH.tobytes()) for pose in poses], **header)


def test_a_frame_has_colour_metres_and_a_camera_for_each(tmp_path):
    png = BytesIO()
    PIL.Image.fromarray(COLOR).save(png, "png")
    packed = write_sens(tmp_path / "packed.sens", [(pose_at(5), png.getvalue(), zlib.compress(DEPTH))], codecs=(1, 1))

    for path in (packed, write_raw_sens(tmp_path / "raw.sens", [pose_at(5)])):
        (frame,) = read_sens(path)
        assert np.array_equal(frame.color, COLOR)
        assert np.array_equal(frame.depth, [[np.nan, 1, 1, 1], [2, 2, 2.5, 2]], equal_nan=True)
        assert (frame.color_camera.width, frame.depth_camera.width) == (16, 4)
        assert frame.points()[5] == pytest.approx((6.25, 0, 2.5))
        assert project(frame.depth_camera, frame.points())[0][5] == pytest.approx((2, 1))


def test_lost_poses_and_unwanted_frames_are_passed_over(tmp_path):
    path = write_raw_sens(tmp_path / "scan.sens", [pose_at(0), pose_at(1), LOST, pose_at(3), pose_at(4)])

    assert [frame.stamp for frame in read_sens(path)] == [0, 0.5, 1.5, 2]
    assert [frame.depth_camera.eye[0] for frame in read_sens(path, every=2)] == [0, 4]


def test_the_scans_alignment_moves_the_poses_once(tmp_path):
    (tmp_path / "scan.txt").write_text("axisAlignment = 0 -1 0 10 1 0 0 0 0 0 1 0 0 0 0 1")

    (frame,) = read_sens(write_raw_sens(tmp_path / "scan.sens", [pose_at(2)]))
    assert frame.color_camera.eye == pytest.approx((10, 2, 0))


def test_real_frames_land_in_their_rooms_true_boxes(data, tmp_path):
    folder = data / "frames/scene0378_00"
    frames = []
    for number in range(0, 38, 8):
        depth = np.asarray(PIL.Image.open(folder / f"depth/{number}.png"), "<u2")
        color = folder / f"color/{number}.jpg"
        frames.append((np.loadtxt(folder / f"pose/{number}.txt"), color.read_bytes(), zlib.compress(depth)))
    sizes = (*PIL.Image.open(color).size, *depth.shape[::-1])
    intrinsic = np.loadtxt(folder / "intrinsic/intrinsic_depth.txt")
    path = write_sens(tmp_path / "scan.sens", frames, (2, 1), sizes, intrinsic)

    points = np.concatenate([frame.points()[::100] for frame in read_sens(path)])
    boxes = read_table(data / "objects/truth/scene0378_00.json", 1000)
    assert np.any([box.contains(points, 0.05) for box in boxes], axis=0).mean() > 0.9


def test_a_recording_is_streamed(tmp_path):
    path = write_raw_sens(tmp_path / "long.sens", [pose_at(0)] * 2000)
    tracemalloc.start()
    count = sum(1 for _ in read_sens(path))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()

    assert count == 2000
    assert peak < path.stat().st_size / 5


def test_a_recording_cut_anywhere_says_so(tmp_path):
    path = write_raw_sens(tmp_path / "scan.sens", [pose_at(0), pose_at(1)])
    whole = path.read_bytes()
    for length in range(1, len(whole), 13):
        path.write_bytes(whole[:length])
        with pytest.raises(InputError, match=r"scan\.sens: The file is truncated"):
            list(read_sens(path))


@pytest.mark.parametrize(
    ("header", "message"),
    [
        ({"codecs": (2, 0)}, "Frame 0 is damaged"),
        ({"codecs": (0, 1)}, "Frame 0 is damaged"),
        ({"sizes": (16, 12, 4, 3)}, "Frame 0 is damaged"),
        ({"codecs": (0, 2)}, "depth raw or zlib"),
    ],
)
def test_data_that_belies_the_header_is_refused(tmp_path, header, message):
    with pytest.raises(InputError, match=message):
        list(read_sens(write_raw_sens(tmp_path / "scan.sens", [pose_at(0)], **header)))
