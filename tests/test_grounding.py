import gc
import inspect
import json
import pickle
import subprocess
import sys
import weakref
from math import atan2, dist
from threading import Event

import pytest
from support.office import office

import ground3d
from ground3d import Answer, Candidate, Grounder, Scene, Trace
from ground3d.demo.room import load_room
from ground3d.errors import InputError, ModelTimeoutError, NoSceneError
from ground3d.settings import Settings

COMMAND = "the chair near the desk"
ROOM = office()


def test_every_public_name_can_be_imported_and_no_other():
    assert [getattr(ground3d, name).__name__ for name in ground3d.__all__] == ground3d.__all__
    assert set(ground3d.__all__) <= set(dir(ground3d))
    assert not hasattr(ground3d, "Grounders")


def test_the_keywords_are_the_settings_with_their_types_and_defaults():
    parameters = inspect.signature(Grounder).parameters.values()
    keywords = {each.name: (each.annotation, each.default) for each in parameters if each.kind == each.KEYWORD_ONLY}
    assert keywords == {name: (field.annotation, field.default) for name, field in Settings.model_fields.items()}


def test_a_misspelt_keyword_gets_a_hint_and_none_is_the_default():
    with pytest.raises(InputError, match="Did you mean 'threshold'"):
        Grounder(treshold=0.5)
    assert Grounder(threshold=None).settings == Settings()


def test_an_ambiguous_answer_is_plain_data_that_can_be_replied_to_after_pickling():
    scene = office()
    answer, alive = Grounder().ground(scene, "go to the chair"), weakref.ref(scene.objects)
    del scene
    gc.collect()
    assert (answer.status, alive()) == ("ambiguous", None)
    stored = pickle.dumps(answer)
    assert len(stored) < 5000
    reply = Grounder().ground(ROOM, "the one by the desk", reply_to=pickle.loads(stored))
    assert (type(reply), type(reply.candidates[0])) == (Answer, Candidate)
    assert (reply.status, reply.intent, reply.candidates[0].id) == ("found", "go", 2)


def test_a_found_object_comes_with_a_place_to_stand_that_faces_it():
    answer = Grounder().ground(load_room(), "go to the sofa")
    x, y, yaw = answer.approach
    sofa = answer.candidates[0]
    assert not sofa.contains([(x, y, sofa.center[2])]).any()
    assert dist((x, y), sofa.center[:2]) < 2
    assert yaw == pytest.approx(atan2(sofa.center[1] - y, sofa.center[0] - x))
    assert json.loads(json.dumps(answer.as_json()))["approach"] == [x, y, yaw]


@pytest.mark.parametrize("command", ["the chair", "the piano", "don't go to the sofa"])
def test_there_is_no_place_to_stand_for_a_guess_or_a_forbidden_object(command):
    assert Grounder().ground(ROOM, command).approach is None


def test_the_trace_says_why_a_found_object_has_no_place_to_stand():
    trace = Trace()
    answer = Grounder(robot_radius=1.0, max_standoff=0.1).ground(ROOM, "the sofa", trace=trace)
    assert (answer.status, answer.approach) == ("found", None)
    assert "robot_radius" in trace.approach.reason


def test_detection_is_held_to_the_deadline():
    release = Event()
    scene = Scene(ROOM.cloud, _detection=lambda: release.wait(60) and ROOM)
    with pytest.raises(ModelTimeoutError, match="Detecting the objects"):
        Grounder().ground(scene, COMMAND, timeout=0.05)
    release.set()
    answer = Grounder().ground(scene, COMMAND, timeout=60)
    assert (answer.candidates[0].id, "detect" in answer.timings) == (2, True)


@pytest.mark.parametrize(("command", "cause"), [("", "empty"), (" \n?", "empty"), ("a" * 2001, "max_command_length")])
def test_a_bad_command_is_refused(command, cause):
    for call in (Grounder().ground, Grounder().evidence):
        with pytest.raises(InputError, match=cause):
            call(ROOM, command)


def test_a_scene_without_objects_is_refused():
    with pytest.raises(NoSceneError, match="no objects"):
        Grounder().ground(Scene(cloud=ROOM.cloud), COMMAND)


def test_geometric_mode_imports_nothing_heavy():
    program = f"""
import sys
sys.path.append({sys.modules["support.office"].__file__.rsplit("/", 2)[0]!r})
from support.office import office
from ground3d import Grounder
grounder = Grounder()
assert grounder.warm_up() is None
assert grounder.ground(office(), "the sofa").evidence is None
print(sorted({{"torch", "openai", "numba"}} & sys.modules.keys()))"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout == "[]\n"
