import json
import pickle
import re
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from dataclasses import replace

import numpy as np
import pytest
from support.office import office, thing
from support.scripted_server import DROP, HANG, TRICKLE, ScriptedServer, completion, error, image_of, parse, prompt_of

from ground3d import Grounder, Scene, Trace
from ground3d.errors import InputError, ModelTimeoutError, ModelUnavailableError, UnusableReplyError
from ground3d.vlm.chat import estimate_tokens
from ground3d.vlm.paper_replies import NounParse
from ground3d.world.objects import ObjectTable

COMMAND = "the chair near the desk"
PARSE = parse("chair", "desk")
FAR_CHAIR = '{"id": 13, "explanation": "It is the one."}'  # never geometry's choice
ROOM = office()
CROWDED = office(*(thing(100 + n, "box", 3.0 + n / 10) for n in range(400)))


def grounder(server, **settings):
    return Grounder(**{"mode": "rdt", "vlm": server.url, "depth": "zbuffer", "resolution": 280} | settings)


def ask(*steps, scene=ROOM, command=COMMAND, max_model_len=8192, timeout=None, **settings):
    with ScriptedServer(*steps, max_model_len=max_model_len) as server:
        return grounder(server, **settings).ground(scene, command, timeout=timeout), server.requests


@pytest.mark.parametrize("reply", [FAR_CHAIR, "Predicted ID: 13\nExplanation: It is the one."])
def test_the_models_choice_is_the_answer(reply):
    answer, _ = ask(PARSE, reply)
    assert (answer.status, answer.decided_by, answer.fallback, answer.scene_version) == ("found", "vlm", None, 7)
    assert [(item.id, item.probability) for item in answer.candidates] == [(13, None), (2, None)]
    assert [item.id for item in answer.anchors] == [1]
    assert answer.explanation == "It is the one."
    assert {"parse", "render", "depth", "choose", "total"} <= answer.timings.keys()


def test_the_answer_carries_what_the_server_was_sent():
    answer, (_, request) = ask(PARSE, FAR_CHAIR)
    image = answer.evidence.views[0].image
    assert np.array_equal(image_of(request), image)
    assert (image == (220, 0, 0)).all(axis=2).any()
    assert prompt_of(request) == answer.evidence.prompt
    assert request["response_format"]["json_schema"]["schema"]["properties"]["id"]["enum"] == [1, 2, 13, 4]
    assert "floor," not in answer.evidence.prompt
    assert answer.evidence.relative_depth.shape == (280, 280)
    assert "evidence" not in json.dumps(answer.as_json()) + repr(answer)


def test_rdt_is_seeground_and_depth_text():
    rdt, seeground = (ask(PARSE, FAR_CHAIR, mode=mode)[0].evidence for mode in ("rdt", "seeground"))
    assert "than object 1" in rdt.depth_text
    assert rdt.depth_text in rdt.prompt
    assert (seeground.depth_text, seeground.relative_depth) == ("", None)
    assert re.sub(r"Depth in this view.*?\n\n", "", rdt.prompt, flags=re.DOTALL) == seeground.prompt


def test_the_image_and_the_table_can_be_withheld():
    _, (_, request) = ask(PARSE, FAR_CHAIR, show_image=False)
    assert [part["type"] for part in request["messages"][1]["content"]] == ["text"]
    answer, _ = ask(PARSE, FAR_CHAIR, show_table=False)
    assert "centre" not in answer.evidence.prompt
    assert answer.evidence.offered == (1, 2, 13)


def test_a_target_that_matches_no_label_is_not_found_but_guessed():
    answer, _ = ask(parse("giraffe"), FAR_CHAIR, command="the giraffe")
    assert (answer.status, answer.decided_by, answer.candidates[0].id) == ("not_found", "vlm", 13)
    assert answer.evidence.shortlist == (1, 2, 13, 4)


@pytest.mark.parametrize("reply", ["Sure!", '{"target": ""}', completion(None), completion(None, refusal="No.")])
def test_our_parser_replaces_an_unusable_parse(reply):
    answer, _ = ask(reply, FAR_CHAIR)
    assert (answer.decided_by, answer.evidence.shortlist) == ("vlm", (2, 13))
    assert "Our own parser" in answer.fallback


FAULTS = {
    "hang": (HANG, "timed out", ModelTimeoutError),
    "trickle": (TRICKLE, "timed out", ModelTimeoutError),
    "dropped connection": (DROP, "can't be reached", ModelUnavailableError),
    "crash": (error(500, "engine\ndied"), "HTTP 500: engine died", ModelUnavailableError),
    "busy": (error(429, "slow down"), "HTTP 429", ModelUnavailableError),
    "refusal": (completion(None, refusal="I can't."), "refused", UnusableReplyError),
    "refusal in words": ("I can't help with that.", "no single id", UnusableReplyError),
    "null content": (completion(None), "empty", UnusableReplyError),
    "no choices": ((200, {"choices": []}), "form of OpenAI's API", UnusableReplyError),
    "a web page": ((200, b"<html>Hello</html>"), "form of OpenAI's API", UnusableReplyError),
    "unknown id": ("Predicted ID: 99", "not offered", UnusableReplyError),
    "the floor": ("Predicted ID: 0", "not offered", UnusableReplyError),
    "id cut short": (completion("Predicted ID: 1", "length", tokens=128), "reply_tokens", UnusableReplyError),
    "endless overflow": (error(400, "maximum context length is 9"), "context length", UnusableReplyError),
}


@pytest.mark.parametrize(("step", "cause", "kind"), FAULTS.values(), ids=FAULTS)
def test_a_fault_falls_back_to_geometry_or_is_raised(step, cause, kind):
    seconds = 1 if kind is ModelTimeoutError else 60
    answer, _ = ask(PARSE, step, vlm_timeout=seconds)
    geometric = Grounder().ground(ROOM, COMMAND)
    assert answer.decided_by == "geometry"
    assert (answer.candidates, answer.explanation) == (geometric.candidates, geometric.explanation)
    assert cause in answer.fallback
    assert "\n" not in answer.fallback
    with pytest.raises(kind, match=cause):
        ask(PARSE, step, vlm_timeout=seconds, fallback=False)


def test_the_commands_timeout_ends_a_call_that_is_allowed_an_hour():
    answer, requests = ask(TRICKLE, timeout=1, vlm_timeout=3600)
    assert "timed out" in answer.fallback
    assert len(requests) <= 1


@pytest.mark.parametrize("model", ["", "named"])
def test_a_dead_server(model):
    with ScriptedServer() as server:
        patient, strict = grounder(server, vlm_model=model), grounder(server, fallback=False)
    assert "can't be reached" in patient.warm_up()
    answer = patient.ground(ROOM, COMMAND)
    assert (answer.decided_by, answer.evidence) == ("geometry", None)
    assert server.url in answer.fallback
    with pytest.raises(ModelUnavailableError):
        strict.ground(ROOM, COMMAND)
    assert patient.evidence(ROOM, COMMAND).shortlist == (2, 13)


@pytest.mark.parametrize("rejection", [error(400, "Unknown field"), error(500, "response_format is not supported")])
def test_a_server_that_rejects_the_constraint_is_asked_without_it_from_then_on(rejection):
    answer, requests = ask(rejection, PARSE, FAR_CHAIR)
    assert (answer.decided_by, answer.fallback) == ("vlm", None)
    assert ["response_format" in request for request in requests] == [True, False, False]


def test_a_long_prompt_is_trimmed_by_relevance_to_the_servers_limit():
    answer, requests = ask(PARSE, FAR_CHAIR, scene=CROWDED, max_model_len=3000, resolution=1000)
    evidence = answer.evidence
    assert len(requests) == 2
    assert 3000 - 60 < estimate_tokens(evidence.question) + 128 <= 3000
    assert estimate_tokens(replace(evidence.question, images=())) == estimate_tokens(evidence.question) - 1296
    assert evidence.offered == (1, 2, 13, 4, *range(100, 500 - evidence.left_out))
    assert "than object 1" in evidence.depth_text


def test_an_object_that_was_trimmed_away_is_not_an_answer():
    assert "not offered" in ask(PARSE, "Predicted ID: 499", scene=CROWDED)[0].fallback


def test_a_crowd_of_targets_leaves_room_for_the_anchor():
    answer, _ = ask(parse("box", "sofa"), "Predicted ID: 100", scene=CROWDED, max_model_len=1000)
    assert {4, 100} <= set(answer.evidence.offered)
    assert answer.evidence.left_out > 300


@pytest.mark.parametrize(
    "overflow",
    [
        error(400, "This model's maximum context length is 8192 tokens. However, you requested 9000."),
        error(400, "The decoder prompt (length 9000) is longer than the maximum model length of 8192."),
        completion('{"id', "length", tokens=2),
    ],
)
def test_an_overflow_is_asked_again_with_less(overflow):
    answer, (_, first, second) = ask(PARSE, overflow, FAR_CHAIR, scene=CROWDED)
    assert answer.decided_by == "vlm"
    assert len(prompt_of(second)) < 0.7 * len(prompt_of(first))
    assert answer.evidence.prompt == prompt_of(second)


def test_an_image_larger_than_the_context_is_never_sent():
    answer, requests = ask(PARSE, max_model_len=1024, resolution=1000)
    assert (answer.decided_by, len(requests)) == ("geometry", 1)
    assert "'resolution'" in answer.fallback


def test_a_scene_without_a_cloud_is_said():
    answer, _ = ask(PARSE, FAR_CHAIR, scene=Scene(objects=ROOM.objects))
    assert (answer.decided_by, answer.evidence.views) == ("vlm", ())
    assert "no cloud" in answer.fallback
    assert "picture" not in answer.evidence.prompt


def test_a_table_of_only_walls_goes_to_geometry():
    answer, _ = ask(parse("wall"), scene=Scene(objects=ObjectTable([thing(1, "wall")])), command="the wall")
    assert answer.decided_by == "geometry"
    assert "only walls" in answer.fallback


def test_a_depth_model_that_cannot_be_loaded_is_said(tmp_path):
    answer, _ = ask(PARSE, FAR_CHAIR, depth=str(tmp_path))
    assert answer.decided_by == "vlm"
    assert "z-buffer" in answer.fallback
    assert answer.evidence.depth_text == ask(PARSE, FAR_CHAIR)[0].evidence.depth_text


def test_threads_share_a_grounder():
    ids = {"desk": 1, "sofa": 4}

    def by_last_word(request):
        word = prompt_of(request).split()[-1]
        return f"{parse(word)} Predicted ID: {ids[word]}"

    with ScriptedServer(by_last_word) as server, ThreadPoolExecutor(6) as pool:
        shared = grounder(server)
        answers = list(pool.map(lambda word: shared.ground(ROOM, f"the {word}"), [*ids] * 6))
    assert [(each.candidates[0].id, each.evidence.shortlist, each.fallback) for each in answers] == [
        (1, (1,), None),
        (4, (4,), None),
    ] * 6


def test_only_our_own_key_is_sent_and_it_is_never_repeated(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "other-secret")
    monkeypatch.setenv("OPENAI_ORG_ID", "other-account")
    with ScriptedServer(error(401, "Wrong key: our-secret")) as server:
        monkeypatch.delenv("GROUND3D_VLM_API_KEY", raising=False)
        grounder(server).ground(ROOM, COMMAND)
        monkeypatch.setenv("GROUND3D_VLM_API_KEY", "our-secret\n")
        answer = grounder(server).ground(ROOM, COMMAND)
    assert "other-" not in str(server.headers[0])
    assert server.headers[1]["Authorization"] == "Bearer our-secret"
    assert "HTTP 401" in answer.fallback
    assert "secret" not in answer.fallback


@pytest.mark.parametrize("url", ["http://", "http://127.0.0.1:port/v1", "http://me:secret@127.0.0.1/v1"])
def test_a_bad_url_is_refused_at_start(url):
    with pytest.raises(InputError, match="Setting 'vlm'") as caught:
        Grounder(vlm=url)
    assert "secret" not in str(caught.value)


def test_a_trace_can_be_read_after_an_error_and_its_nouns_spare_a_call():
    trace = Trace(nouns=NounParse("chair", ("desk",)))
    with ScriptedServer("nonsense") as server, pytest.raises(UnusableReplyError):
        grounder(server, fallback=False).ground(ROOM, COMMAND, trace=trace)
    assert (trace.usage.calls, len(server.requests)) == (1, 1)
    assert trace.evidence.prompt == prompt_of(server.requests[0])
    assert {"render", "choose", "total"} <= trace.timings.keys()


def test_a_pickled_answer_keeps_the_prompt_and_not_the_pictures():
    answer, _ = ask(PARSE, FAR_CHAIR)
    stored = pickle.dumps(answer)
    assert len(stored) < 10_000
    restored = pickle.loads(stored)
    assert (restored, restored.evidence.prompt, restored.evidence.views) == (answer, answer.evidence.prompt, ())
    assert answer.evidence.views
    assert deepcopy(answer).evidence.views


def test_a_temperature_lifts_the_checkpoints_own_limits_on_sampling():
    (_, greedy), (_, sampled) = (ask(PARSE, FAR_CHAIR, temperature=temperature) for temperature in (0, 0.7))
    assert [(request.get("top_k"), request.get("top_p")) for request in (greedy[-1], sampled[-1])] == [
        (None, None),
        (-1, 1),
    ]
