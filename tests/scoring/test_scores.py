import gc
import random
import weakref
from dataclasses import replace
from math import pi, radians

import numpy as np
import pytest
from support.rooms import scattered, scene_of, thing, walls

from ground3d import Ground3dError, Grounder, Scene
from ground3d.geometry.arrays import vector, yaw_rotation
from ground3d.geometry.cloud import Cloud
from ground3d.language import lexicon
from ground3d.scoring.scene_index import index_of
from ground3d.world.objects import ObjectTable

FURNITURE = [
    thing("chair", -1.1, 2.6),
    thing("chair", 1.1, 2.6),
    thing("chair", 2.5, -2.5),
    thing("chair", -0.5, -0.5),
    thing("desk", 0, 2.6),
    thing("lamp", 0.3, 2.6, 0.75),
    thing("lamp", -2.6, -2.6),
    thing("door", 1.5, -3),
]
OFFICE = scene_of(*FURNITURE, *walls())
COMMANDS = [
    "the chair left of the desk",
    "the chair",
    "the second chair from the right",
    "the red cup near the lamp",
    "facing the window, the box in the corner",
    "the plant between the couch and the table",
    "the largest table that is not by a door",
]


def outcome(scene, text, robot_pose=None, **settings):
    answer = Grounder(**settings).ground(scene, text, robot_pose=robot_pose)
    return answer.status, answer.candidates[0].id


@pytest.mark.parametrize("weights", ["fitted", "judged"])
@pytest.mark.parametrize(
    ("text", "object_id"),
    [
        ("the chair left of the desk", 0),
        ("facing the desk, the chair to the right of it", 1),
        ("the chair closest to the door", 2),
        ("the chair in the middle of the room", 3),
        ("the lamp on the desk", 5),
        ("the lamp that is not on the desk", 6),
        ("the second closest chair to the door", 3),
        ("the desk", 4),
    ],
)
def test_a_clear_command_is_found(text, object_id, weights):
    assert outcome(OFFICE, text, weights=weights) == ("found", object_id)


def test_an_ordinal_counts_only_what_fits_the_other_words():
    colors = {"brown": (104, 71, 47), "red": (177, 45, 40)}
    row = [
        thing("chair", number, 0, color=colors[name]) for number, name in enumerate(["brown", "red", "brown", "brown"])
    ]
    room = scene_of(*row, thing("door", -2, 0))
    assert outcome(room, "the second brown chair from the door")[1] == 2
    assert outcome(room, "the second chair from the door")[1] == 1


def test_the_only_object_of_a_kind_is_not_found_where_it_is_not():
    room = scene_of(thing("desk", 0, 0), thing("box", 0, 0), thing("door", 3, 0))
    assert outcome(room, "the box under the desk") == ("found", 1)
    for phrase in ("above the desk", "on the desk", "next to the door"):
        assert outcome(room, f"the box {phrase}")[0] != "found"


def test_a_scenes_index_is_built_once_and_freed_with_its_table():
    scene = scene_of(*FURNITURE)
    assert outcome(scene, "the chair left of the desk") == ("found", 0)
    index, table = weakref.ref(index_of(scene)), weakref.ref(scene.objects)
    assert index_of(replace(scene)) is index()
    del scene
    gc.collect()
    assert (index(), table()) == (None, None)


def test_walls_are_inferred_where_the_table_has_none():
    assert outcome(scene_of(*FURNITURE), "the chair left of the desk") == ("found", 0)


def test_the_explanation_gives_the_deciding_distances():
    answer = Grounder().ground(OFFICE, "the chair closest to the door")
    assert answer.explanation == "The chair is 0.4 m from the door; the next chair is 2.6 m."
    assert [anchor.id for anchor in answer.anchors] == [7]


@pytest.mark.parametrize("labels", ["exact", "noisy"])
@pytest.mark.parametrize("text", ["the chair", "the leather chair", "the chair next to the desk"])
def test_objects_that_nothing_tells_apart_are_ambiguous(text, labels):
    assert outcome(OFFICE, text, labels=labels, threshold=0.0)[0] == "ambiguous"


def test_a_chair_is_no_likelier_to_be_found_for_having_the_plainer_label():
    scene = scene_of(thing("chair", 0, 0), thing("office chair", 2, 0, size=(0.6, 0.6, 1.0)))
    assert outcome(scene, "the chair")[0] == "ambiguous"
    assert outcome(scene, "the office chair") == ("found", 1)


@pytest.mark.parametrize("labels", ["exact", "noisy"])
@pytest.mark.parametrize(
    ("text", "missing"),
    [("the piano", "piano"), ("the desk by the piano", "piano"), ("the lamp on the desk by the zither", "zither")],
)
def test_what_the_room_lacks_is_named_and_nothing_is_found(text, missing, labels):
    answer = Grounder(labels=labels).ground(OFFICE, text)
    assert answer.status != "found"
    assert f"no {missing}" in answer.explanation


@pytest.mark.parametrize("text", ["the desk on the lamp", "the door under the desk", "thank you"])
def test_a_description_that_is_plainly_false_is_not_found(text):
    assert outcome(OFFICE, text)[0] != "found"


def test_the_threshold_decides_between_found_and_ambiguous():
    probability = Grounder().ground(OFFICE, COMMANDS[0]).candidates[0].probability
    assert outcome(OFFICE, COMMANDS[0], threshold=probability - 1e-4)[0] == "found"
    assert outcome(OFFICE, COMMANDS[0], threshold=probability + 1e-4)[0] == "ambiguous"


@pytest.mark.parametrize("labels", ["exact", "noisy"])
def test_an_object_detected_twice_counts_once(labels):
    scene = scene_of(thing("desk", 0, 0), thing("desk", 0.05, 0.02), thing("chair", 2, 0))
    answer = Grounder(labels=labels).ground(scene, "the desk")
    assert answer.status == "found"
    assert [item.label for item in answer.candidates].count("desk") == 1


def test_a_detectors_second_label_counts_unless_labels_are_exact():
    scores = (("box", 0.5), ("trash can", 0.45))
    scene = scene_of(
        thing("box", 0, 0, size=(0.3, 0.3, 0.4), scores=scores), thing("desk", 2, 0, scores=(("desk", 1),))
    )
    assert outcome(scene, "the trash can") == ("found", 0)
    assert outcome(scene, "the trash can", labels="exact")[0] != "found"


def test_an_unnamed_object_is_ranked_by_its_size():
    scene = scene_of(
        *(thing("object", number, 0, size=size) for number, size in enumerate([(0.1, 0.1, 0.1), (0.5, 0.5, 0.85)]))
    )
    assert outcome(scene, "the chair", labels="noisy")[1] == 1


def test_colour_comes_from_the_points_where_the_table_has_none():
    points = np.random.default_rng(0).uniform(-0.2, 0.2, (400, 3)) + np.repeat([[0, 0, 0.5], [2, 0, 0.5]], 200, axis=0)
    colours = np.repeat(np.array([[170, 30, 30], [30, 60, 170]], np.uint8), 200, axis=0)
    scene = scene_of(thing("chair", 0, 0), thing("chair", 2, 0), cloud=Cloud.from_finite(points, colours))
    assert outcome(scene, "the red chair") == ("found", 0)
    assert outcome(scene, "the blue chair") == ("found", 1)
    assert outcome(scene, "the green chair")[0] != "found"
    assert outcome(Scene(Cloud(), scene.objects), "the red chair")[0] == "ambiguous"


@pytest.mark.parametrize(
    ("text", "pose", "object_id"),
    [
        ("the nearest chair", (2, -2, 0), 2),
        ("the nearest chair", (-1, -1, 0), 3),
        ("the lamp on your left", (0, 0, 0), 5),
        ("the lamp on your left", (0, 0, pi), 6),
        ("the lamp behind you", (0, 0, pi / 2), 6),
    ],
)
def test_the_robots_pose_gives_words_their_meaning(text, pose, object_id):
    assert outcome(OFFICE, text, pose) == ("found", object_id)


@pytest.mark.parametrize("pose", [(0, 0), (0, 0, float("nan")), "here", 3])
def test_a_bad_pose_is_refused(pose):
    with pytest.raises(Ground3dError, match="three finite numbers"):
        outcome(OFFICE, "the chair", pose)


@pytest.mark.parametrize("labels", ["exact", "noisy"])
@pytest.mark.parametrize("scene", [OFFICE, scattered(60), scattered(1200)], ids=["symmetric", "room", "building"])
def test_answers_ignore_ids_row_order_origin_and_a_turn_of_the_map(scene, labels):
    turn, ids = radians(30), np.random.default_rng(1).permutation(len(scene.objects)).tolist()
    moved = [
        replace(item, id=ids[item.id], center=vector(yaw_rotation(turn) @ item.center + (431.5, -77.25, 3)), yaw=turn)
        for item in scene.objects
    ]
    other, grounder = Scene(Cloud(), ObjectTable(sorted(moved, key=lambda item: item.id))), Grounder(labels=labels)
    for text in COMMANDS:
        before, after = grounder.ground(scene, text), grounder.ground(other, text)
        assert (after.status, after.candidates[0].id) == (before.status, ids[before.candidates[0].id]), text
        assert after.candidates[0].probability == pytest.approx(before.candidates[0].probability, abs=1e-3)


def test_the_one_that_fits_is_found_among_hundreds_of_its_kind():
    crowd = [thing("chair", x, y) for x in range(30) for y in range(30)]
    scene = scene_of(*crowd, thing("plant", 17.45, 11), thing("chair", -3, 4, color=(200, 20, 20)))
    assert outcome(scene, "the chair nearest the plant")[1] == 17 * 30 + 11
    assert outcome(scene, "the red chair")[1] == 901
    assert outcome(scene, "the chair in the corner")[0] == "ambiguous"


@pytest.mark.filterwarnings("error")
def test_any_command_in_any_room_gets_probabilities():
    rng = random.Random(0)
    words = [" ".join(phrase) for phrase, (kind, _) in lexicon.grammar().items() if kind != "filler"]
    nouns = ["the chair", "the desk", "the lamps", "the piano", "it", "the wall"]
    flat = scene_of(*[thing("chair", 0, 0, size=(0, 0, 0))] * 3, thing("", 0, 0, size=(1, 1, 1)))
    for _ in range(300):
        text = " ".join(rng.choice(rng.choice([words, nouns])) for _ in range(rng.randint(1, 10)))
        scene = rng.choice([OFFICE, flat, scene_of(thing("desk", 1, 1))])
        grounder = Grounder(labels=rng.choice(["exact", "noisy"]))
        answer = grounder.ground(scene, text, robot_pose=rng.choice([None, (0, 0, 1)]))
        probabilities = [item.probability for item in answer.candidates]
        assert min(probabilities) >= 0, text
        assert sum(probabilities) <= 1 + 1e-9, text
