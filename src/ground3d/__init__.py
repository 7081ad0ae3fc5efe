"""Finds the object that a sentence means in a room's point cloud."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["Answer", "Candidate", "Ground3dError", "Grounder", "Scene", "Step", "Trace"]

if TYPE_CHECKING:
    from ground3d.answer import Answer, Candidate
    from ground3d.context import Trace
    from ground3d.errors import Ground3dError
    from ground3d.grounding import Grounder
    from ground3d.scene.scene import Scene
    from ground3d.steps import Step
else:
    _MODULES = {
        "Answer": "answer",
        "Candidate": "answer",
        "Ground3dError": "errors",
        "Grounder": "grounding",
        "Scene": "scene.scene",
        "Step": "steps",
        "Trace": "context",
    }

    def __getattr__(name):
        """Import a public name at its first use, so that `ground3d --help` does not wait for numpy and scipy."""
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)

    def __dir__():
        return sorted({*globals(), *__all__})
