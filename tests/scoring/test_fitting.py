import json
import subprocess
import sys

import numpy as np
import pytest
from support.rooms import scattered, scene_of, thing, walls

from ground3d import Ground3dError, Grounder
from ground3d.io.tables import write_table
from ground3d.language.parser import parse
from ground3d.scoring.fitting.likelihood import Likelihood, WeightLayout
from ground3d.scoring.scene_index import index_of
from ground3d.scoring.scorer import Scorer
from ground3d.scoring.weights import load_weights_file

JUDGED = load_weights_file("judged")


@pytest.fixture(scope="module")
def examples():
    scene = scattered(12)  # few enough that the fit leaves out no candidate or anchor
    vocabulary = index_of(scene).vocabulary
    texts = ["the red chair left of the desk", "facing the door, the chair on the right", "the chair not by the lamp"]
    targets = [Scorer(scene, JUDGED, noisy=False).score(parse(text, vocabulary)) for text in texts]
    return [(target, np.eye(len(target.rows))[1]) for target in targets]


def test_the_fit_maximises_what_the_scorer_computes(examples):
    layout = WeightLayout(JUDGED.coefficients)
    loss, _ = Likelihood(layout, examples).loss(layout.vector)
    assert loss == pytest.approx(-sum(target.log_probabilities[1] for target, _ in examples), rel=1e-4)


def test_the_gradient_is_the_slope_of_the_loss(examples):
    layout, rng = WeightLayout(JUDGED.coefficients), np.random.default_rng(0)
    loss = Likelihood(layout, examples).loss
    for step in 1e-3 * rng.normal(size=(5, len(layout.vector))):
        rise = loss(layout.vector + step)[0] - loss(layout.vector - step)[0]
        assert rise == pytest.approx(2 * step @ loss(layout.vector)[1], rel=0.01, abs=1e-5)


def test_a_teams_own_habit_of_speech_is_learnt(tmp_path):
    """This team calls its plants triffids, and says "left" as a desk would see it."""
    rooms = tmp_path / "rooms"
    rooms.mkdir()
    chairs = [thing("chair", -1.1, 2.6), thing("chair", 1.1, 2.6)]
    scene = scene_of(*chairs, thing("desk", 0, 2.6), thing("plant", 2, 0), thing("box", -2, 0), *walls())
    said = [("the chair left of the desk", 1), ("the chair right of the desk", 0)] * 5 + [("the triffid", 3)]
    queries = [
        {"scene_id": f"room{number}", "object_id": i, "description": text} for number in range(6) for text, i in said
    ]
    for number in range(6):
        write_table(rooms / f"room{number}.json", scene.objects)
    (tmp_path / "said.json").write_text(json.dumps(queries))
    weights = tmp_path / "ours.yaml"
    arguments = ["--queries", tmp_path / "said.json", "--truth", rooms, "--objects", rooms, "--out", weights]
    subprocess.run([sys.executable, "-m", "ground3d", "fit", *arguments], check=True)

    assert Grounder().ground(scene, said[0][0]).candidates[0].id == 0
    assert Grounder(weights=str(weights)).ground(scene, said[0][0]).candidates[0].id == 1
    assert load_weights_file(str(weights)).called["triffid"] == {"plant": 6}
    recorded = load_weights_file(str(weights))
    assert recorded.command == "ground3d fit --queries=said.json --objects=rooms --truth=rooms --start=fitted"
    assert "non-commercial" in recorded.terms  # of the weights that it started from
    assert "\ncalibration" not in weights.read_text()  # since these tables have no scores to fit one on


@pytest.mark.parametrize(
    ("stored", "expected"),
    [
        ("version: 1", None),
        ("version: 2", None),
        ("version: 2\ncalibration: {noisy labels: {score: [9]}}", [9]),
        ("version: 3", [1.2]),
    ],
)
def test_a_file_keeps_its_calibration_or_its_lack_of_one_when_saved_in_the_newest_version(tmp_path, stored, expected):
    (tmp_path / "old.yaml").write_text(stored + "\nweights: {}")
    load_weights_file(str(tmp_path / "old.yaml")).save(tmp_path / "new.yaml")

    assert "\nversion: 3\n" in (tmp_path / "new.yaml").read_text()
    for name in ("old.yaml", "new.yaml"):
        calibration = load_weights_file(str(tmp_path / name)).calibration
        assert (calibration["noisy labels", "score"].tolist() if calibration else None) == expected


def test_each_grounder_keeps_the_weights_that_its_file_held_when_it_was_made(tmp_path):
    scene = scene_of(thing("chair", 0.8, 0), thing("chair", 4, 0), thing("desk", 0, 0))
    path, grounders = tmp_path / "ours.yaml", []
    for weight in (5, -5):
        near = {"close": [weight, 0, 0, 0], "centres_close": [0, 0, 0]}
        path.write_text(json.dumps({"version": 3, "weights": {"near": near}}))
        grounders.append(Grounder(weights=str(path)))
    path.unlink()

    answers = [grounder.ground(scene, "the chair near the desk") for grounder in grounders]
    shares = [next(each.probability for each in answer.candidates if each.id == 0) for answer in answers]
    assert shares[0] > 0.5 > shares[1]


def test_a_file_may_change_a_single_weight(tmp_path):
    (path := tmp_path / "few.yaml").write_text("version: 1\nweights: {near: {doubt: [3]}}", "utf-8-sig", newline="\r\n")
    weights = load_weights_file(str(path)).coefficients
    assert weights["near", "doubt"].tolist() == [3]
    assert weights.keys() == JUDGED.coefficients.keys()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "Can't read"),
        ("", "no weights file"),
        ("{", "Can't read"),
        ("version: 4\nweights: {}", "version"),
        ("version: 1\nweights: {near: {doubt: [.nan]}}", "finite"),
        ("version: 1\nweights: {near: {doubt: [1, 2]}}", "'near/doubt' has 2 weights, not 1"),
        ("version: 1\nweights: {nigh: {doubt: [1]}}", "'nigh/doubt'"),
    ],
)
def test_a_bad_weights_file_is_refused_at_once(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "weights.yaml").write_text(content)
    with pytest.raises(Ground3dError, match=cause):
        Grounder(weights=str(tmp_path / "weights.yaml"))
