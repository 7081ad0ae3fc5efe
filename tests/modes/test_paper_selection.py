import pytest
from support.office import office

from ground3d.modes.paper_prompt import matching_labels, select
from ground3d.vlm.paper_replies import NounParse

LABELS = ["chair", "Office_Chair", "table", "table lamp", "bookshelf", "refrigerator", "trash can", "doors", "?"]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Chairs", {"chair", "Office_Chair"}),
        ("wooden chair", {"chair"}),
        ("table", {"table"}),
        ("door", {"doors"}),
        ("book shelf", {"bookshelf"}),
        ("trashcan", {"trash can"}),
        ("refridgerator", {"refrigerator"}),
        ("desk lamp", {"table lamp"}),
        ("cable", set()),
        ("giraffe", set()),
        ("", set()),
    ],
)
def test_names_match_labels_by_stem_and_spelling(name, expected):
    assert matching_labels(name, LABELS) == expected


@pytest.mark.parametrize(
    ("parse", "targets", "landmarks"),
    [
        (NounParse("chair", ("desk", "sofa")), [2, 13], [1, 4]),
        (NounParse("chair", ("giraffe", "floor")), [2, 13], [2, 13]),
        (NounParse("giraffe", ("desk",)), [1, 2, 13, 4], [1]),
        (NounParse(None), [1, 2, 13, 4], [1, 2, 13, 4]),
    ],
)
def test_what_stands_in_when_nothing_matches(parse, targets, landmarks):
    selection = select(parse, office().objects)
    assert [item.id for item in selection.targets] == targets
    assert [item.id for item in selection.landmarks] == landmarks
