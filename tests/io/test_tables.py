import json

import pytest

from ground3d.errors import InputError
from ground3d.io.tables import read_table, write_table
from ground3d.world.objects import ObjectTable, SceneObject

ROW = {"bbox_id": 3, "target": "chair", "bbox_3d": [1, 2, 0.5, 0.4, 0.6, 0]}
CHAIR = SceneObject(id=3, detected_label="chair", center=(1, 2, 0.5), size=(0.4, 0.6, 0))


@pytest.fixture
def read(tmp_path):
    def read(content, encoding="utf-8"):
        path = tmp_path / "room.json"
        path.write_text(content if isinstance(content, str) else json.dumps(content), encoding)
        return list(read_table(path, max_objects=5))

    return read


@pytest.mark.parametrize(
    "change", [{}, {"bbox_id": "3"}, {"bbox_id": 3.0}, {"target": " chair "}, {"yaw": None, "n": 1}]
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_rows_as_tools_write_them(read, change, encoding):
    assert read([ROW | change], encoding) == [CHAIR]


@pytest.mark.parametrize("label", ["arm\xa0chair", "arm \tchair\n", "arm chair\0\0"])
def test_labels_have_plain_spaces(read, label):
    assert read([ROW | {"target": label}])[0].label == "arm chair"


def test_a_table_survives_writing_and_plain_rows_stay_plain(tmp_path):
    extras = {"yaw": -0.3, "color": (0, 0, 0), "scores": (("café", 0.7), ("bar", 0.2)), "source_id": "t-9"}
    rich = SceneObject(id=0, detected_label="café", center=(0.1, 1 / 3, 0), size=(1, 1, 1), **extras)
    write_table(tmp_path / "t.json", ObjectTable([CHAIR, rich]))
    assert list(read_table(tmp_path / "t.json", 5)) == [CHAIR, rich]
    assert json.loads((tmp_path / "t.json").read_text())[0] == ROW


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"bbox_id": "3"}, "Rows 1 and 2 have the duplicate id 3"),
        ({"bbox_id": 1.5}, "Row 2: 'bbox_id' can't be 1.5"),
        ({"target": ""}, "Row 2: 'target'"),
        ({"target": " \0"}, "Row 2: 'target'"),
        ({"bbox_3d": [0, 0, 0, 1, 1, float("nan")]}, "Row 2: .*NaN"),
        ({"bbox_3d": [0, 0, 0, 1, -1, 1]}, "Row 2: .*negative size"),
        ({"bbox_3d": [0, 0, 0, 1, 1]}, "Row 2: .*6 items"),
        ({"bbox_3d": [0, 0, 0, 1, 1, 1, 0.5]}, "Row 2: .*6 items"),
        ({"color": [0, 0, 300]}, "Row 2: 'color'"),
        ({"bbox_3d": [0, 0, 0, 500, 500, 900]}, "millimetres"),
    ],
)
def test_bad_rows_are_named(read, change, cause):
    with pytest.raises(InputError, match=cause):
        read([ROW, ROW | {"bbox_id": 4} | change])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        (json.dumps([ROW])[:-9], "truncated"),
        (ROW, "a list of rows"),
        ([[1, 2]], "Row 1: .*JSON object"),
        ([{"bbox_id": 1}], "Row 1: .*'target' is missing"),
        ([ROW] * 6, "limit of 5 .*max_objects"),
    ],
)
def test_bad_files_name_the_cause(read, content, cause):
    with pytest.raises(InputError, match=f"room.json: .*{cause}"):
        read(content)


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.json").open("wb") as file:
        file.truncate(10**9)
    with pytest.raises(InputError, match=r"too large.*max_objects"):
        read_table(tmp_path / "huge.json", 20_000)


def test_real_tables(data):
    for path in (data / "objects").glob("*/scene00[15]*.json"):
        rows = [(item.id, item.label, [*item.center, *item.size]) for item in read_table(path, 20_000)]
        assert rows == [(row["bbox_id"], row["target"], row["bbox_3d"]) for row in json.loads(path.read_text())]
    assert rows
