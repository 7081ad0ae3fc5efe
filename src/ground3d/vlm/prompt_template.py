"""Writes the prompt of `seeground` and `rdt` from a Jinja template that a user can replace."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from jinja2 import StrictUndefined, TemplateSyntaxError, meta
from jinja2.sandbox import ImmutableSandboxedEnvironment

from ground3d.errors import InputError, one_line
from ground3d.vlm.chat import escape_text
from ground3d.world.objects import SceneObject

SYSTEM = "You find the object that a description means, from a picture of a room and facts about its objects."
BUILT_IN = Path(__file__).with_name("grounding_prompt.jinja")
VARIABLES = ("command", "objects", "depth_text", "has_image", "constrained")

_MAX_TEMPLATE_BYTES = 100_000
_MAX_LABEL_LENGTH = 100


class PromptTemplate:
    """Loads a template and tries it out, so that its errors are reported before the first command."""

    def __init__(self, path: str = "") -> None:
        self._path = Path(path).expanduser() if path else BUILT_IN
        jinja = ImmutableSandboxedEnvironment(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
        jinja.filters["metres"] = lambda vector: " ".join(f"{value:.2f}" for value in vector)
        try:
            if self._path.stat().st_size > _MAX_TEMPLATE_BYTES:
                raise self._error(f"is over {_MAX_TEMPLATE_BYTES:,} bytes.")
            tree = jinja.parse(self._path.read_text("utf-8-sig"))
            self._template = jinja.from_string(tree)
        except OSError as error:
            raise self._error(f"can't be read: {error.strerror}.") from None
        except UnicodeError:
            raise self._error("is not UTF-8 text. Save it as UTF-8.") from None
        except TemplateSyntaxError as error:
            raise self._error(f"has a fault on line {error.lineno}: {one_line(error.message)}") from None
        used = meta.find_undeclared_variables(tree)
        if unknown := sorted(used - set(VARIABLES)):
            raise self._error(f"uses '{unknown[0]}', which is not one of its variables: {', '.join(VARIABLES)}.")
        if "command" not in used:
            raise self._error("never shows the command. Add {{ command }}.")
        sample = SceneObject(id=1, detected_label="chair", center=(0, 0, 0), size=(1, 1, 1))
        for flag in (True, False):
            self.write("the chair", [sample], ["Object 1 is visible."], has_image=flag, constrained=flag)

    def write(
        self,
        command: str,
        objects: Iterable[SceneObject],
        depth_sentences: Sequence[str],
        *,
        has_image: bool,
        constrained: bool,
    ) -> str:
        """Return the prompt's text. A user's words enter it only here, and only through `escape_text`."""
        rows = [
            {
                "id": item.id,
                "label": escape_text(item.label[:_MAX_LABEL_LENGTH]),
                "center": item.center,
                "size": item.size,
                "yaw": item.yaw,
            }
            for item in objects
        ]
        try:
            return self._template.render(
                command=escape_text(command),
                objects=rows,
                depth_text="\n".join(map(escape_text, depth_sentences)),
                has_image=has_image,
                constrained=constrained,
            ).strip()
        except Exception as error:  # a template is a program, and can fail in any way
            raise self._error(f"fails: {one_line(error)}") from None

    def _error(self, cause: str) -> InputError:
        return InputError(f"The prompt template {self._path} {cause}")
