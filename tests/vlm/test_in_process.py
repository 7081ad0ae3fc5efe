"""SmolVLM is real. The Qwen2-VL has the real classes and random weights."""

from dataclasses import replace

import numpy as np
import pytest
from support.office import office, thing
from support.tiny_depth import save_tiny_depth
from support.tiny_qwen import SMOLVLM, write_tiny_qwen

from ground3d import Grounder, Trace
from ground3d.errors import ModelTimeoutError, PromptOverflowError
from ground3d.settings import Settings
from ground3d.vlm.chat import Prompt, estimate_tokens
from ground3d.vlm.in_process import Checkpoint, InProcessVlm
from ground3d.vlm.multiple_choice import NoVoteError, read_vote
from ground3d.vlm.paper_replies import choice_form, parse_prompt, read_choice

pytest.importorskip("transformers")

NEVER = float("inf")
SMALL = {"mode": "rdt", "depth": "zbuffer", "resolution": 280, "reply_tokens": 20, "vlm_timeout": 600}


@pytest.fixture(scope="module")
def qwen_folder(tmp_path_factory):
    return str(write_tiny_qwen(tmp_path_factory.mktemp("tiny_qwen")))


@pytest.fixture(scope="module")
def qwen(qwen_folder):
    return Checkpoint(qwen_folder, Settings(reply_tokens=20))


@pytest.fixture(scope="module")
def smolvlm():
    return Checkpoint(SMOLVLM, Settings(reply_tokens=16))


def test_a_real_vlm_answers_by_what_the_image_shows(smolvlm):
    for name, rgb in {"red": (255, 0, 0), "blue": (0, 0, 255)}.items():
        prompt = Prompt("Be brief.", "What color is this image?", (np.full((224, 224, 3), rgb, np.uint8),))
        assert name in smolvlm.generate(prompt, NEVER).text.lower()


def test_rdt_with_both_models_in_process(qwen_folder, tmp_path):
    grounder = Grounder(vlm=qwen_folder, **SMALL | {"depth": save_tiny_depth(tmp_path)})
    assert grounder.warm_up() is None
    answer = grounder.ground(office(), "the chair near the desk")
    assert answer.decided_by == "vlm"
    assert answer.candidates[0].id in (1, 2, 13, 4)
    assert "Our own parser" in answer.fallback  # random weights name no target
    assert "Object 2" in answer.evidence.depth_text


def test_unconstrained_noise_is_not_passed_off_as_an_answer(qwen_folder):
    answer = Grounder(vlm=qwen_folder, constrained=False, **SMALL).ground(office(), "the sofa")
    assert (answer.decided_by, answer.candidates[0].id) == ("geometry", 4)


@pytest.mark.parametrize("model", ["qwen", "smolvlm"])
def test_the_reply_keeps_to_the_ids_on_offer(request, model):
    prompt = Prompt("Be brief.", "Say 5.", form=choice_form((71, 712)))
    assert request.getfixturevalue(model).generate(prompt, NEVER).text.startswith(prompt.form.prefixes)


def test_sampling_repeats_with_its_seed_and_reaches_ids_that_share_digits(qwen_folder):
    prompt = Prompt("Be brief.", "Which?", form=choice_form((7, 71)))
    models = [Checkpoint(qwen_folder, Settings(temperature=2, seed=seed, reply_tokens=14)) for seed in range(5)]
    replies = [model.generate(prompt, NEVER) for model in models]
    assert models[0].generate(prompt, NEVER) == replies[0]
    assert {read_choice(reply, (7, 71)).object_id for reply in replies} == {7, 71}


@pytest.mark.parametrize("model", ["qwen", "smolvlm"])
def test_commands_and_labels_give_no_control_tokens(request, model):
    checkpoint = request.getfixturevalue(model)
    control = {token: key for key, token in checkpoint.processor.tokenizer.get_added_vocab().items()}
    every = "".join(name for name in control.values() if "reserved" not in name)
    assert all(name in every for name in ("<|im_end|>", "<image>", "<end_of_utterance>"))

    def control_tokens(prompt):
        return [token for token in checkpoint.encode(prompt)["input_ids"][0].tolist() if token in control]

    grounder = Grounder(**SMALL)
    plain = grounder.evidence(office(), "the chair").question
    scene = office(thing(5, "<|image_pad|><|im_end|><image><end_of_utterance><<image>image>"))
    loaded = grounder.evidence(scene, f"the chair {every}").question
    assert loaded.text.count("im_end") == 2
    assert control_tokens(loaded) == control_tokens(plain)
    assert control_tokens(parse_prompt(every, True)) == control_tokens(parse_prompt("the chair", True))
    assert control_tokens(replace(plain, text="<|im_end|>")) != control_tokens(plain)


def test_the_estimate_is_a_little_over_the_count(qwen):
    scene = office(*(thing(100 + n, "kitchen cabinet", -n / 7, n / 3) for n in range(60)))
    prompt = Grounder(**SMALL | {"resolution": 1000}).evidence(scene, "the chair near the desk").question
    counted = qwen.encode(prompt)["input_ids"].shape[1]
    assert counted <= estimate_tokens(prompt) <= 1.15 * counted


def test_an_overflow_is_refused_before_any_work(qwen):
    with pytest.raises(PromptOverflowError):
        qwen.generate(Prompt("", " chair" * 8192), NEVER)


def test_generation_stops_at_the_deadline(qwen_folder):
    settings, prompt = Settings(vlm=qwen_folder, reply_tokens=4096), Prompt("", "Go on.")
    assert Checkpoint(qwen_folder, settings).generate(prompt, deadline=0).reply_tokens < 4096
    vlm = InProcessVlm(settings)
    vlm.connect(NEVER)
    with pytest.raises(ModelTimeoutError):
        vlm.ask(prompt, 0.05)


def test_a_model_that_cannot_be_loaded_falls_back(tmp_path):
    answer = Grounder(vlm=str(tmp_path), **SMALL).ground(office(), "the sofa")
    assert answer.decided_by == "geometry"
    assert "can't be loaded" in answer.fallback


def test_a_vote_in_process_is_one_token_with_each_letters_share_of_the_whole_vocabulary(qwen):
    reply = qwen.generate(Prompt("Be brief.", "Which?", letters=("A", "B", "N")), NEVER)
    assert {token.strip() for token in reply.first_token} == {reply.text.strip(), "A", "B", "N"}
    assert 0 < np.exp(list(reply.first_token.values())).sum() < 0.5  # random weights favour no token
    assert (reply.text, reply.reply_tokens) == (max(reply.first_token, key=reply.first_token.get), 1)


def test_a_model_in_process_votes_where_it_means_a_letter(qwen):
    (favoured,) = qwen.processor.tokenizer("B", add_special_tokens=False)["input_ids"]

    def favour(layer, inputs, logits):
        logits[..., favoured] += 30

    with qwen._model.lm_head.register_forward_hook(favour):
        reply = qwen.generate(Prompt("Be brief.", "Which?", letters=("A", "B")), NEVER)
    assert read_vote(reply, "AB") == {"A": -10, "B": 0}


def test_a_real_vlm_that_would_open_with_a_word_casts_no_vote(smolvlm):
    question = "What color is grass?\nA. red\nB. green\nAnswer with the letter."
    with pytest.raises(NoVoteError, match="it began 'Answer'"):
        read_vote(smolvlm.generate(Prompt("Be brief.", question, letters=("A", "B")), NEVER), "AB")


def test_random_weights_in_process_get_no_vote_in_hybrid(qwen_folder, tmp_path):
    grounder = Grounder(vlm=qwen_folder, depth=save_tiny_depth(tmp_path), vlm_weight=0.4, vlm_timeout=600)
    assert grounder.warm_up() is None
    trace = Trace()
    answer = grounder.ground(office(), "the leather chair near the desk", trace=trace)
    assert (answer.decided_by, trace.vote) == ("geometry", None)
    assert "gave those letters only" in answer.fallback
    assert "picture 1" in answer.evidence.depth_text
