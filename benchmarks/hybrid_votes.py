"""`hybrid` with simulated VLMs, which are told the answer and see no picture. evidence.py runs this."""

import numpy as np

from ground3d import Grounder, Trace
from ground3d.evaluation.vote_fit import fit_votes
from ground3d.vlm.chat import Reply

# From the letters on offer and the right one, the letter that a model gives 95 % to.
POLICIES = {
    "random": lambda letters, right, random: random.choice(letters),
    "never N": lambda letters, right, random: random.choice(letters[:-1]),
    "always A": lambda letters, right, random: "A",
    "half right": lambda letters, right, random: random.choice([right, random.choice(letters)]),
    "right": lambda letters, right, random: right,
}


class SimulatedVlm:
    def __init__(self, policy):
        self.policy, self.right, self.random = policy, None, np.random.default_rng(0)

    def connect(self, seconds):
        return 8192

    def ask(self, question, seconds):
        letters = question.letters
        choice = str(self.policy(letters, self.right, self.random))
        odds = {letter: np.log(0.95 if letter == choice else 0.05 / (len(letters) - 1)) for letter in letters}
        return Reply(choice, reply_tokens=1, first_token=odds)


def right_letters(cases):
    grounder = Grounder(mode="hybrid", show_image=False)
    for scene, query in cases:
        letters = {key: mark for mark, key in grounder.evidence(scene, query.text).marks.items() if mark.isalpha()}
        yield letters.get(query.target_id, "N")


def answers(cases, letters, policy, **settings):
    grounder = Grounder(mode="hybrid", show_image=False, fallback=False, **{"vlm_weight": 0.4} | settings)
    grounder._mode._vlm = vlm = SimulatedVlm(policy)
    for (scene, query), right in zip(cases, letters, strict=True):
        vlm.right = right
        trace = Trace()
        yield grounder.ground(scene, query.text, trace=trace), trace.vote


def simulate(training, cases):
    """Yield each model's name, its fit to `training`, and its answers to `cases` with that fit and without."""
    taught, asked = list(right_letters(training)), list(right_letters(cases))
    for name, policy in POLICIES.items():
        votes = zip(answers(training, taught, policy), taught, strict=True)
        fit = fit_votes([(vote, vote.letters.index(right)) for (_, vote), right in votes if vote])
        fitted = answers(cases, asked, policy, vlm_weight=fit["vlm_weight"], letter_bias=fit["letter_bias"])
        yield name, fit, [answer for answer, _ in fitted], [answer for answer, _ in answers(cases, asked, policy)]
