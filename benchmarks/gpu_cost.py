"""Time and peak memory of `rdt` and `hybrid` in process, with models of the paper's sizes and RANDOM weights.

    python benchmarks/gpu_cost.py [--tiny] [--scratch DIR]

It needs a GPU with 24 GB, and 18 GB in the scratch folder. `--tiny` tries the plumbing on a CPU, and measures nothing
of use. Random weights never end a reply, so each of `rdt`'s is cut at a typical length. The vocabulary is SmolVLM's.
"""

import argparse
import multiprocessing
import resource
import statistics
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import torch

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from support.tiny_depth import save_tiny_depth
from support.tiny_qwen import write_tiny_qwen

from ground3d import Grounder
from ground3d.demo.room import COMMANDS, load_room

PAPER_GIGABYTES = 24
REPLY_TOKENS = 32
QWEN_7B_TEXT = {
    "vocab_size": 152064,
    "hidden_size": 3584,
    "intermediate_size": 18944,
    "num_hidden_layers": 28,
    "num_attention_heads": 28,
    "num_key_value_heads": 4,
    "rope_parameters": {"rope_type": "default", "rope_theta": 1e6, "mrope_section": [16, 24, 24]},
}
QWEN_7B_VISION = {"depth": 32, "embed_dim": 1280, "hidden_size": 3584, "num_heads": 16, "mlp_ratio": 4}


def write_large_depth(folder):
    """Depth Anything V2 Large."""
    from transformers import DepthAnythingConfig, DepthAnythingForDepthEstimation, Dinov2Config, DPTImageProcessor

    backbone = Dinov2Config(
        hidden_size=1024,
        num_hidden_layers=24,
        num_attention_heads=16,
        image_size=518,
        out_indices=[5, 12, 18, 24],
        reshape_hidden_states=False,
    )
    config = DepthAnythingConfig(
        backbone_config=backbone,
        reassemble_hidden_size=1024,
        neck_hidden_sizes=[256, 512, 1024, 1024],
        fusion_hidden_size=256,
    )
    DepthAnythingForDepthEstimation(config).save_pretrained(folder)
    size = {"height": 518, "width": 518}
    DPTImageProcessor(size=size, keep_aspect_ratio=True, ensure_multiple_of=14).save_pretrained(folder)


def write_models(folder, tiny):
    if tiny:
        write_tiny_qwen(folder / "vlm", {"vocab_size": QWEN_7B_TEXT["vocab_size"]}, dtype="bfloat16")
        save_tiny_depth(folder / "depth")
        return
    with torch.device("cuda"):
        write_tiny_qwen(folder / "vlm", QWEN_7B_TEXT, QWEN_7B_VISION, "bfloat16")
    write_large_depth(folder / "depth")


def measure(folder, mode):
    depth = str(folder / "depth") if mode == "rdt" else "zbuffer"
    settings = {"reply_tokens": REPLY_TOKENS, "vlm_timeout": 600, "vlm_weight": 0.4}  # random weights fail a trial
    grounder = Grounder(mode=mode, vlm=str(folder / "vlm"), depth=depth, **settings)
    if fault := grounder.warm_up():
        raise RuntimeError(fault)
    scene, commands = load_room(), [*COMMANDS, "the leather armchair", "the chair with arms", "the striped pillow"]
    grounder.ground(scene, commands[-1])
    answers = [grounder.ground(scene, command) for command in commands]
    fallbacks = [answer.fallback for answer in answers if answer.fallback and answer.decided_by != "vlm"]
    if failed := [why for why in fallbacks if "gave those letters only" not in why]:  # such a call ran in full
        raise RuntimeError(failed[0])
    asked = [answer.timings["total"] for answer in answers if "choose" in answer.timings]
    on_gpu = torch.cuda.is_available()
    peak = torch.cuda.max_memory_reserved() if on_gpu else 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return (
        f"{mode:7} asks the VLM about {len(asked)} of {len(answers)} commands, "
        f"in {statistics.median(asked):.2f} s each. "
        f"Peak {'GPU' if on_gpu else 'main'} memory: {peak / 1e9:.1f} GB (the paper's card has {PAPER_GIGABYTES})."
    )


def alone(work, *arguments):
    """In a process of its own, so that one mode's memory is not counted against the next."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--tiny", action="store_true")
    parser.add_argument("--scratch")
    options = parser.parse_args()
    if not options.tiny and not torch.cuda.is_available():
        parser.error("There is no GPU here. --tiny tries the plumbing without one.")
    with tempfile.TemporaryDirectory(dir=options.scratch) as folder:
        alone(write_models, Path(folder), options.tiny)
        for mode in ("rdt", "hybrid"):
            print(alone(measure, Path(folder), mode), flush=True)


if __name__ == "__main__":
    main()
