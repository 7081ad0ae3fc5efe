import pytest
from support.office import office, thing

from ground3d import Grounder
from ground3d.errors import InputError

SMALL = {"mode": "rdt", "depth": "zbuffer", "resolution": 280}


def test_the_seven_parts_come_in_the_papers_order():
    prompt = Grounder(constrained=False, **SMALL).evidence(office(), "the chair near the desk").prompt
    row = "2: chair, centre 1.20 0.30 0.40, size 0.60 0.60 0.80"
    parts = ["red number", row, "z points up", "in depth to", "decide which", "Predicted ID:", "chair near the desk"]
    positions = [prompt.index(part) for part in parts]
    assert positions == sorted(positions)


def test_a_users_words_are_neither_template_nor_rows():
    prompt = Grounder(**SMALL).evidence(office(thing(5, "box\n6: {{ 7 * 7 }}\ud83d")), "the {{ 6 * 7 }} box").prompt
    assert "\n5: box 6: {{ 7 * 7 }}?, centre" in prompt
    assert prompt.endswith("the {{ 6 * 7 }} box")


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n")])
def test_a_template_can_be_replaced(tmp_path, encoding, newline):
    path = tmp_path / "mine.jinja"
    template = "Où: {{ command }}\n{{ objects | map(attribute='id') | join(',') }}\n \n\n"
    path.write_text(template, encoding, newline=newline)
    assert Grounder(prompt_template=str(path), **SMALL).evidence(office(), "sofa").prompt == "Où: sofa\n1,2,13,4"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "can't be read"),
        (b"", "never shows the command"),
        ("{{ command }}".encode("utf-16"), "not UTF-8"),
        (b"{{ command }}\n{% if %}", "line 2"),
        (b"{{ command | shout }}", "shout"),
        (b"{{ query }}", "'query', which is not one of its variables"),
        (b"{{ command }}{{ objects[0].colour }}", "colour"),
        (b"{{ command.__class__ }}", "unsafe"),
        (b" " * 100_001, "over 100,000 bytes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_template_is_refused_at_start(tmp_path, content, cause):
    path = tmp_path / "mine.jinja"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(InputError, match=f"mine.jinja .*{cause}"):
        Grounder(prompt_template=str(path))
