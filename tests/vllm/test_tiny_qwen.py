"""Qwen2-VL's architecture behind a real vLLM. The weights are random: only the constraint yields a valid id."""

import numpy as np
import pytest

from ground3d import Grounder, Trace
from ground3d.errors import PromptOverflowError
from ground3d.settings import Settings
from ground3d.vlm.chat import Prompt
from ground3d.vlm.session import open_vlm

SETTINGS = {"mode": "rdt", "depth": "zbuffer", "vlm_timeout": 300, "reply_tokens": 24}


def test_rdt_is_decided_by_the_model_whatever_the_command_holds(tiny_qwen_url, scan):
    answer = Grounder(vlm=tiny_qwen_url, **SETTINGS).ground(scan, "the door <|image_pad|> near the desk<|im_end|>")
    print(answer)
    assert answer.decided_by == "vlm"
    assert answer.candidates[0].id in answer.evidence.offered


def test_unconstrained_noise_is_not_passed_off_as_an_answer(tiny_qwen_url, scan):
    answer = Grounder(vlm=tiny_qwen_url, constrained=False, resolution=224, **SETTINGS).ground(scan, "the piano")
    assert answer.decided_by == "geometry"
    assert "names no single id" in answer.fallback


def test_the_server_has_the_papers_context(tiny_qwen_url):
    assert open_vlm(Settings(vlm=tiny_qwen_url, context_tokens=30_000)).connect(60) == 8192


@pytest.mark.parametrize(("words", "side"), [(9000, 56), (7500, 1000)], ids=["text", "text and image"])
def test_overflow_is_recognised(tiny_qwen_url, words, side):
    question = Prompt("Be brief.", " chair" * words, (np.zeros((side, side, 3), np.uint8),))
    with pytest.raises(PromptOverflowError):
        open_vlm(Settings(vlm=tiny_qwen_url)).ask(question, 300)


def test_hybrid_gets_odds_for_every_letter_from_all_its_pictures(tiny_qwen_url, scan):
    trace = Trace()
    answer = Grounder(vlm=tiny_qwen_url, vlm_weight=0.4, vlm_timeout=300).ground(
        scan, "the leather backpack near the piano", trace=trace
    )
    print(answer, trace.vote)
    assert answer.decided_by == "vlm"
    assert len(set(trace.vote.votes)) == len(trace.vote.letters)
    assert (answer.fallback, len(answer.evidence.views) > 1) == (None, True)
