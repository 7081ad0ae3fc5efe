import pytest

from ground3d.vlm.chat import Reply
from ground3d.vlm.paper_replies import NounParse, read_parse


@pytest.mark.parametrize(
    ("text", "anchors"),
    [
        ('{"target": "chair", "anchors": ["desk", "door"]}', ("desk", "door")),
        ('Here {it is}: ```{"Target": "chair", "Anchor": "desk"}```', ("desk",)),
        ('{"target": "chair", "anchors": [null, 3, ""]}', ()),
        ('{"target": "chair"}', ()),
    ],
)
def test_forms_of_a_parse(text, anchors):
    assert read_parse(Reply(text)) == NounParse("chair", anchors)
