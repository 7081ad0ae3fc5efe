import json
import shutil

import numpy as np
import pytest

from ground3d.errors import InputError
from ground3d.io.ply_pcd import read_ply
from ground3d.io.scannet import is_scan, read_alignment, read_scan_cloud, read_scan_objects
from ground3d.io.tables import read_table

NAME = "scene0000_00"
LIMIT = 10**6


@pytest.fixture
def scan(data, tmp_path):
    return shutil.copytree(data / "scannet" / NAME, tmp_path / "my [copy]", copy_function=shutil.copyfile)


def raw_points(scan):
    with (scan / f"{NAME}_vh_clean_2.ply").open("rb") as file:
        return read_ply(file, LIMIT).xyz


def test_true_boxes_agree_with_the_published_table(scan, data):
    ours, theirs = read_scan_objects(scan, LIMIT), read_table(data / f"objects/truth/{NAME}.json", LIMIT)

    assert [(item.id, item.label) for item in ours] == [(item.id, item.label) for item in theirs]
    assert len(ours) == 67
    # The table has four decimals, and whole colours.
    assert ours.centers == pytest.approx(theirs.centers, abs=6e-5)
    assert ours.sizes == pytest.approx(theirs.sizes, abs=6e-5)
    assert np.abs(np.subtract([item.color for item in ours], [item.color for item in theirs])).max() <= 1


def test_the_cloud_is_aligned_exactly_once(scan):
    x, y, z = raw_points(scan)[0]
    expected = 0.945519 * x + 0.325568 * y - 5.38439, -0.325568 * x + 0.945519 * y - 2.87178, z - 0.06435

    assert is_scan(scan)
    assert not is_scan(scan.parent)
    assert read_scan_cloud(scan, LIMIT).xyz[0] == pytest.approx(expected, abs=1e-5)


def test_a_hidden_test_scan_has_no_alignment_and_stays_as_it_is(scan):
    (scan / f"{NAME}.txt").write_text("colorHeight = 968\n")

    assert np.array_equal(read_scan_cloud(scan, LIMIT).xyz, raw_points(scan))


def test_a_text_file_saved_on_windows_gives_the_same_alignment(scan):
    info = scan / f"{NAME}.txt"
    before = read_alignment(info)
    info.write_text(info.read_text(), encoding="utf-8-sig", newline="\r\n")

    assert np.array_equal(read_alignment(info), before)


def test_objects_may_share_segments_and_one_without_vertices_is_left_out(scan):
    path = scan / f"{NAME}.aggregation.json"
    window = json.loads(path.read_text())["segGroups"][0]
    groups = [window, window | {"objectId": 7}, {"objectId": 8, "label": "ghost", "segments": []}]
    path.write_text(json.dumps({"segGroups": groups}))

    first, second = read_scan_objects(scan, LIMIT)
    assert (first.id, second.id, first.center) == (0, 7, second.center)


@pytest.mark.parametrize(
    ("ending", "content", "message"),
    [
        (".txt", None, r"scene0000_00\.txt: No such file"),
        (".txt", "axisAlignment = 1 0 0", "16 numbers"),
        (".txt", "<html>Not found</html>", "none of ScanNet's"),
        (".aggregation.json", None, r"aggregation\.json: No such file"),
        (".aggregation.json", '{"segGroups": [{"obj', "truncated"),
        (".aggregation.json", '{"segGroups": [{}]}', "segGroups 0 objectId"),
        ("_vh_clean_2.0.010000.segs.json", '{"segIndices": [1, 2]}', "2 vertices and the mesh has 81,369"),
        ("_vh_clean_2.ply", None, "this holds 0"),
    ],
)
def test_a_missing_or_damaged_file_is_named(scan, ending, content, message):
    path = scan / f"{NAME}{ending}"
    path.unlink()
    if content:
        path.write_text(content)

    with pytest.raises(InputError, match=message):
        read_scan_objects(scan, LIMIT)
