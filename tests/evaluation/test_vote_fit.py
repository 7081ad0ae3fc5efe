"""Tests the fit of `vlm_weight` and `letter_bias` on simulated VLMs."""

import numpy as np
import pytest
from support.benchmark import FILES, results, summary, write_benchmark
from support.scripted_server import ScriptedServer

from ground3d.evaluation.vote_fit import fit_votes
from ground3d.vlm.multiple_choice import Vote


def fitted(votes_of, count=1000):
    random, priors, labelled = np.random.default_rng(0), (0.6, 0.25, 0.1, 0.05), []
    for _ in range(count):
        letters, right = "".join(random.permutation(list("ABC"))) + "N", random.choice(4, p=priors)
        votes = votes_of(np.arange(4) == right, np.array(list(letters)), random)
        labelled.append((Vote((1, 2, 3), letters, priors, tuple(votes - votes.max())), right))
    return fit_votes(labelled)


def test_a_random_vlm_gets_no_weight():
    fit = fitted(lambda right, letters, random: 6.0 * (np.arange(4) == random.integers(4)))
    assert fit["vlm_weight"] < 0.05
    assert fit["right_with_votes"] == fit["right_without_votes"]


def test_never_saying_none_of_these_earns_no_weight():
    random, priors = np.random.default_rng(0), (0.3, 0.2, 0.5)
    guesses = [tuple(-6.0 * (np.arange(3) != random.integers(2))) for _ in range(400)]
    labelled = [(Vote((1, 2), "ABN", priors, votes), int(random.random() < 0.4)) for votes in guesses]
    assert fit_votes(labelled)["vlm_weight"] < 0.05


def test_the_weight_and_the_bias_of_an_overconfident_vlm_are_recovered():
    # With unit noise on a signal of 1.5, the true log-odds are 1.5 times the signal. This model states 6 times.
    fit = fitted(lambda right, letters, random: 6 * (1.5 * right + random.normal(size=4)) + 9 * (letters == "A"))
    a, b, c, *unused = map(float, fit["letter_bias"].split(","))
    assert fit["vlm_weight"] == pytest.approx(0.25, abs=0.05)
    assert (a - (b + c) / 2, unused) == (pytest.approx(9, abs=1), [0, 0, 0])
    assert fit["right_with_votes"] > fit["right_without_votes"] + 10


def test_eval_fits_a_saved_run_without_its_vlm(cli):
    write_benchmark(queries=[("the leather chair", 13), ("the sofa", 4)])
    with ScriptedServer("N") as server:
        command = ["eval", *FILES, "--scans", "scans", "--vlm", server.url, "--set", "vlm_weight=0.4", "--out", "run"]
        cli(*command)
    assert "vlm_weight" in cli(*command).out
    assert [bool(result["poll"]) for result in sorted(results(), key=lambda r: r["number"])] == [
        True,
        True,
        False,
        False,
    ]
    assert {tuple(result["poll"]) for result in results() if result["poll"]} == {("ids", "letters", "priors", "votes")}
    assert (summary()["vlm"]["calls"], summary()["fit"]["votes"], summary()["fit"]["vlm_weight"]) == (2, 2, 0)
    cli("eval", *FILES, "--set", f"letter_bias={summary()['fit']['letter_bias']}", "--out", "next")
