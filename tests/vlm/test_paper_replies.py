import random
from contextlib import suppress

import pytest

from ground3d.errors import UnusableReplyError
from ground3d.vlm.chat import Reply
from ground3d.vlm.paper_replies import Choice, NounParse, read_choice, read_parse

OFFERED = (1, 12, -3)


@pytest.mark.parametrize(
    "text",
    [
        '{"id": 12, "explanation": "By the desk."}',
        '```json\n{"explanation": "By the\\ndesk.", "id": "12"}\n```',
        '{"id": 12, "explanation": "By the desk.\\u00',
        "Predicted ID: 12\nExplanation: By the desk.",
        "**Predicted ID:** <12>\r\n**Explanation:** By the desk.",
        "Let me see. predicted id: Object 12. Explanation: By the desk.",
        "<think>Predicted ID: 1? No.</think>Predicted ID: 12\nExplanation: By the desk.",
    ],
)
def test_forms_of_a_choice(text):
    assert read_choice(Reply(text), OFFERED) == Choice(12, "By the desk.")


@pytest.mark.parametrize(
    "text",
    [
        "",
        "I see 12 chairs.",
        "Predicted ID: none",
        "Predicted ID: 12.5",
        "Predicted ID: 1 or 12",
        "Predicted ID: 121",
        "Predicted ID: 12? I can't tell.",
        "Predicted ID: 1\nPredicted ID: 12",
        "<think>Predicted ID: 1 perhaps",
        '{"id": null}',
        '{"id": 3}',
    ],
)
def test_replies_that_choose_nothing_on_offer(text):
    with pytest.raises(UnusableReplyError):
        read_choice(Reply(text), OFFERED)


@pytest.mark.parametrize("text", ['{"id": 12, "explanation": "a \\"b\\""}', "Predicted ID: 12\nExplanation: a"])
def test_a_reply_cut_anywhere_never_gives_another_id(text):
    chosen = set()
    for end in range(len(text) + 1):
        with suppress(UnusableReplyError):
            chosen.add(read_choice(Reply(text[:end], cut_short=True), OFFERED).object_id)
    assert chosen == {12}


def test_reasoning_that_breaks_off_chooses_nothing():
    with pytest.raises(UnusableReplyError):
        read_choice(Reply("Okay, I could write Predicted ID: 12, but the desk is", cut_short=True), OFFERED)
    assert read_choice(Reply("Well. Predicted ID: 12\nExplanation: The", cut_short=True), OFFERED).object_id == 12


def test_scrambled_replies_are_read_or_refused():
    pieces = ["{", "}", '"id": 1,', '"target": ', '"explanation": "', "\\ud83d", "\\", '"', "\0", "[", "a", "12"]
    generator = random.Random(0)
    for _ in range(3000):
        reply = Reply("".join(generator.choices(pieces, k=8)))
        with suppress(UnusableReplyError):
            assert read_choice(reply, OFFERED).explanation.isprintable()
        with suppress(UnusableReplyError):
            assert isinstance(read_parse(reply).target, str)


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
