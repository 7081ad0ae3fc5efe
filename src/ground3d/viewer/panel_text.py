"""Writes the HTML of the viewer's panels. The templates escape every label, command and message."""

import jinja2

from ground3d.drawing.answer import highlights_of
from ground3d.grounding.answer import Answer
from ground3d.world.objects import SceneObject

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("ground3d.viewer", "."), autoescape=True, undefined=jinja2.StrictUndefined
)


def answer_html(answer: Answer | None) -> str:
    return _render("answer", answer, highlights_of(answer) if answer else [])


def object_html(item: SceneObject | None) -> str:
    scores = item.scores[:5] if item else ()
    return _render("object", item, scores)


def message_html(text: str, is_error: bool = False) -> str:
    return _render("message", text, is_error)


def _render(macro: str, *arguments: object) -> str:
    return str(getattr(_TEMPLATES.get_template("panels.html").module, macro)(*arguments))
