"""`ground3d doctor`: what this machine lacks, and how to mend it. Nothing is downloaded, and no model is loaded."""

import json
import os
import shlex
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Literal

import numpy as np
import typer

from ground3d.cli.audio import speech_settings
from ground3d.cli.options import ConfigOption, DepthOption, ModeOption, SetOption, VlmOption, chosen_settings
from ground3d.cli.output import printable
from ground3d.errors import ModelError, PromptOverflowError, one_line
from ground3d.settings import OPEN_DETECTOR, PAPER_DEPTH_MODEL, PAPER_VLM, BagSettings, Settings, SpeechSettings
from ground3d.vlm.chat import Prompt
from ground3d.vlm.multiple_choice import LETTERS
from ground3d.vlm.session import is_served, open_vlm

ROBOT_GIB = 17.2  # docs/robot.md has the sum
MOST_PICTURES = 2 + len(LETTERS)  # in 'hybrid': the speaker's view, a plan, and one of each candidate

_EXTRAS = {
    "models": ("the detector and models in process", ("torch", "torchvision", "transformers", "timm")),
    "voice": ("speech", ("transformers", "silero_vad", "soundfile", "sounddevice")),
    "ray": ("`eval --ray`", ("ray",)),
}
_KNOWN_GIB = {PAPER_VLM: 15.5, PAPER_DEPTH_MODEL: 1.3, OPEN_DETECTOR: 0.6}  # of weights not yet downloaded
_WORKING_GIB = 2.4  # an allowance for CUDA's context and activations
_PATIENCE_SECONDS = 20.0


@dataclass(frozen=True)
class _Check:
    level: Literal["ok", "note", "FAIL"]  # a note is about something that the chosen settings can do without
    part: str
    message: str
    remedy: str = ""


@dataclass(frozen=True)
class _Model:
    setting: str
    name: str
    device: str
    is_needed: bool


def doctor(
    mode: ModeOption = None,
    vlm: VlmOption = None,
    depth: DepthOption = None,
    assignments: SetOption = None,
    config: ConfigOption = None,
) -> None:
    """Check the extras, model weights, GPU memory and the VLM server that --vlm names. Downloads nothing."""
    speech, assignments = speech_settings(assignments or [])
    grounding, scene = chosen_settings(config, assignments, mode=mode, vlm=vlm, depth=depth)
    settings = Settings.of(**grounding)
    failures = 0
    for check in _checks(settings, list(_models(settings, BagSettings.of(**scene), speech))):
        failures += check.level == "FAIL"
        _say(f"{check.level:<5} {check.part:<13} {check.message}")
        if check.remedy:
            _say(f"{'':<20}{check.remedy}")
    if failures:
        typer.echo(f"\nMend what says FAIL before using {settings.chosen_mode} mode.")
        raise typer.Exit(1)
    typer.echo(f"\nNothing stands in the way of {settings.chosen_mode} mode.")


def _say(line: str) -> None:
    """People paste this report in public, and some gateways take their key in the URL too."""
    from ground3d.vlm.server import KEY_VARIABLE  # openai is slow to import

    key = os.environ.get(KEY_VARIABLE, "").strip()
    typer.echo(printable(line.replace(key, "[key]") if key else line))


def _checks(settings: Settings, models: list[_Model]) -> Iterator[_Check]:
    needs_models = any(model.is_needed for model in models)
    extras = {name: _extra(name, is_needed=name == "models" and needs_models) for name in _EXTRAS}
    yield from extras.values()
    has_torch = extras["models"].level == "ok"
    if has_torch:
        yield from map(_weights, models)
    yield _gpu(models if has_torch else [], has_server=is_served(settings))
    yield _server(settings)


def _models(settings: Settings, scene: BagSettings, speech: SpeechSettings) -> Iterator[_Model]:
    mode = settings.chosen_mode
    if mode != "geometric" and not is_served(settings):
        yield _Model("vlm", settings.vlm or PAPER_VLM, settings.vlm_device, True)
    depth = PAPER_DEPTH_MODEL if (mode, settings.depth) == ("rdt", "auto") else settings.depth
    if mode in ("rdt", "hybrid") and depth not in ("auto", "zbuffer"):
        yield _Model("depth", depth, settings.depth_device, True)
    is_named = scene.detector != "auto"
    yield _Model("detector", scene.detector if is_named else OPEN_DETECTOR, scene.detector_device, is_named)
    yield _Model("speech_model", speech.speech_model, speech.speech_device, bool(speech.model_fields_set))


def _extra(name: str, is_needed: bool) -> _Check:
    purpose, modules = _EXTRAS[name]
    for module in modules:
        try:
            import_module(module)
        except Exception as error:  # a torchvision built for another torch raises RuntimeError
            if isinstance(error, ModuleNotFoundError):
                remedy = f"In ground3d's folder, run: pip install '.[{name}]'"
            elif module == "sounddevice":
                remedy = "For a microphone, run: sudo apt-get install libportaudio2"
            else:
                remedy = f"Run: pip install --force-reinstall {module}"
            message = f"For {purpose}. {module} can't be imported: {one_line(error)}"
            return _Check("FAIL" if is_needed else "note", f"extra {name}", message, remedy)
    return _Check("ok", f"extra {name}", "Installed.")


def _weight_files(name: str) -> list[Path]:
    """None, unless all are on this disk."""
    folder = Path(name)
    if not folder.is_dir():
        cached = import_module("huggingface_hub").try_to_load_from_cache(name, "config.json")
        if not isinstance(cached, str):
            return []
        folder = Path(cached).parent
    index = folder / "model.safetensors.index.json"
    shards = set(json.loads(index.read_bytes())["weight_map"].values()) if index.exists() else {"model.safetensors"}
    files = [folder / shard for shard in shards]
    return files if all(file.is_file() for file in files) else []


def _gib(name: str) -> float:
    try:
        return sum(file.stat().st_size for file in _weight_files(name)) / 2**30
    except (OSError, ValueError, KeyError):  # no model can have that name, or its index is damaged
        return 0.0


def _weights(model: _Model) -> _Check:
    if size := _gib(model.name):
        return _Check("ok", model.setting, f"{model.name} is on this disk ({size:.1f} GiB).")
    try:
        import_module("huggingface_hub.utils").validate_repo_id(model.name)
        is_id = not Path(model.name).is_dir()
    except ValueError:
        is_id = False
    if is_id:
        remedy = f"Its first use downloads it. To do that now, run: hf download {shlex.quote(model.name)}"
    else:
        remedy = f"Set '{model.setting}' to a model's id, or to a folder with all of its safetensors files."
        remedy += " A server's URL starts with http://." if model.setting == "vlm" else ""
    message = f"The weights of {model.name} are not on this disk, or not all of them."
    return _Check("FAIL" if model.is_needed else "note", model.setting, message, remedy)


def _gpu(models: list[_Model], has_server: bool) -> _Check:
    """By nvidia-smi, since vLLM has an environment of its own, and this one need have no torch."""
    query = ["nvidia-smi", "--query-gpu=memory.free,memory.total,name", "--format=csv,noheader,nounits"]
    on_gpu = [model for model in models if model.device != "cpu"]
    level: Literal["FAIL", "note"] = "FAIL" if any(model.device != "auto" for model in on_gpu) else "note"
    try:
        done = subprocess.run(query, capture_output=True, text=True, timeout=_PATIENCE_SECONDS)
    except (OSError, subprocess.TimeoutExpired) as error:
        remedy = "Geometry needs none. For a VLM, install NVIDIA's driver, or name a server with --vlm."
        return _Check(level, "GPU", f"None was found: {one_line(error)}", remedy)
    try:
        free_mib, total_mib, name = done.stdout.splitlines()[0].split(", ", 2)
        free, total = float(free_mib) / 1024, float(total_mib) / 1024
    except (IndexError, ValueError):  # a broken driver, or a GPU that shares the system's memory
        said = one_line(done.stdout + done.stderr)
        return _Check("note", "GPU", f"Its memory is unknown. nvidia-smi said: {said}", "Check the driver.")

    card = f"{name}: {free:.1f} of {total:.1f} GiB are free."
    if on_gpu and not import_module("torch").cuda.is_available():
        remedy = "Install the build of torch for this driver's CUDA, which nvidia-smi names."
        return _Check(level, "GPU", f"{card} Torch can't use it, so only the CPU is left to its models.", remedy)
    need = _WORKING_GIB + sum(_gib(model.name) or _KNOWN_GIB.get(model.name, 0.0) for model in on_gpu)
    if on_gpu and need > free:
        devices = " or ".join(f"'{model.setting.removesuffix('_model')}_device'" for model in on_gpu)
        remedy = f"Stop what else uses it, lower vLLM's gpu-memory-utilization, or set {devices} to 'cpu'."
        is_needed = any(model.is_needed for model in on_gpu)
        return _Check("FAIL" if is_needed else "note", "GPU", f"{card} The models need about {need:.1f}.", remedy)
    if not has_server and total < ROBOT_GIB:
        remedy = "Do without a VLM, or serve it from another machine."
        return _Check("note", "GPU", f"{card} The robot profile with its VLM needs {ROBOT_GIB}.", remedy)
    return _Check("ok", "GPU", card)


def _server(settings: Settings) -> _Check:
    """A list of models proves little, so it is also asked a question of the form that the mode would ask."""
    if not is_served(settings):
        return _Check("note", "VLM server", "None was named, so none was contacted.", "To check one, add --vlm URL.")
    votes = settings.chosen_mode not in ("seeground", "rdt")
    pictures = (np.zeros((56, 56, 3), np.uint8),) * (MOST_PICTURES if votes else 1)
    question = Prompt("Reply with one letter.", "Say A.", pictures, letters=("A", "B") if votes else ())
    server, seconds = open_vlm(settings), min(settings.vlm_timeout, _PATIENCE_SECONDS)
    remedy = "Start it with: vllm serve --config config/vllm_robot.yaml. Loading takes some minutes."
    try:
        tokens = server.connect(seconds)
        remedy = "It must serve a model that takes images. Its own log may say more."
        reply = server.ask(question, seconds)
    except PromptOverflowError as error:
        remedy = f"""Start it with --limit-mm-per-prompt '{{"image": {len(pictures)}}}'."""
        return _Check("FAIL", "VLM server", str(error), remedy)
    except ModelError as error:
        return _Check("FAIL", "VLM server", str(error), remedy)
    if tokens < settings.context_tokens:
        message = f"It answers, but takes only {tokens:,} tokens, so prompts may be cut."
        return _Check("note", "VLM server", message, f"Start it with --max-model-len {settings.context_tokens}.")
    if votes and not reply.first_token:
        message = "It answers, but without log-probabilities, so its vote has no measure of doubt."
        return _Check("note", "VLM server", message, "vLLM gives them.")
    return _Check("ok", "VLM server", f"It answers, and takes pictures and {tokens:,} tokens.")
