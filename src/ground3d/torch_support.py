"""Imports torch and transformers on demand, picks a device, and loads checkpoints with one-line errors."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType
from typing import Any

from ground3d.errors import InputError, MissingExtraError, ModelUnavailableError, one_line


def import_torch(purpose: str) -> ModuleType:
    return _import("torch", purpose)


def import_transformers(purpose: str) -> ModuleType:
    # Without these two, transformers imports well and fails later with pages of text.
    for name in ("torch", "torchvision"):
        _import(name, purpose)
    return _import("transformers", purpose)


def pick_device(setting: str) -> str:
    """Return the torch device that a setting names. 'auto' is CUDA where there is one."""
    torch = import_torch("Choosing a torch device")
    if setting == "auto":
        return "cuda" if torch.cuda.is_available() else "cpu"
    try:
        torch.zeros(1, device=setting).item()
    except (RuntimeError, AssertionError, ImportError):  # which of them depends on how torch was built
        raise InputError(f"Torch has no device {setting!r} here. Use 'auto', 'cpu' or a GPU like 'cuda:0'.") from None
    return setting


def fastest_dtype(device: str) -> str:
    """Return "bfloat16" on a CPU that has instructions for it, which more than doubles its speed, or else "float32"."""
    has_bfloat16 = import_torch("Choosing a number format").cpu._is_avx512_bf16_supported()
    return "bfloat16" if device == "cpu" and has_bfloat16 else "float32"


@contextmanager
def loading(what: str, advice: str) -> Iterator[None]:
    """Turn any error in the block into a one-line ModelUnavailableError; the hub and torch have many kinds."""
    try:
        yield
    except Exception as error:
        raise ModelUnavailableError(f"{what} can't be loaded: {one_line(error).rstrip('.')}. {advice}") from error


def load_model(model_class: Any, name: str, device: str, **options: Any) -> Any:
    """Load a transformers model, ready to run. Nothing is unpickled, and the checkpoint's own code is never run."""
    log = logging.getLogger("transformers")
    level = log.level
    log.setLevel(logging.ERROR)  # it prints a table of the weights that it had no use for
    try:
        model, report = model_class.from_pretrained(
            name, trust_remote_code=False, use_safetensors=True, output_loading_info=True, **options
        )
    finally:
        log.setLevel(level)
    if report["missing_keys"]:  # transformers would fill them with noise
        raise ValueError(f"{len(report['missing_keys'])} of its weights are missing")
    return model.to(device).eval()


def _import(name: str, purpose: str) -> ModuleType:
    try:
        return import_module(name)
    except ImportError as error:
        raise MissingExtraError(purpose, "models") from error
