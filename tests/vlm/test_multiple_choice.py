from math import log

import pytest

from ground3d.errors import UnusableReplyError
from ground3d.vlm.chat import Reply
from ground3d.vlm.multiple_choice import read_vote


def log_probabilities(probabilities):
    return {token: log(probability) for token, probability in probabilities.items()}


@pytest.mark.parametrize(
    ("text", "letter"),
    [
        ("B", "B"),
        (" b\n", "B"),
        ("**A**", "A"),
        ("A is the one.", "A"),
        ("A chair like B", "B"),
        ("I think it's (C).", "C"),
        ("None of these", "N"),
        ("<think>A or C?</think>B", "B"),
    ],
)
def test_a_letter_is_read_from_words(text, letter):
    votes = read_vote(Reply(text), "ABCN")
    assert [each for each, vote in votes.items() if vote == 0] == [letter]


@pytest.mark.parametrize("text", ["", "D", "A or B", "Both", "A chair"])
def test_a_reply_without_one_letter_is_unusable(text):
    with pytest.raises(UnusableReplyError):
        read_vote(Reply(text), "ABCN")


def test_spellings_of_a_letter_add_up_and_a_masked_one_is_bounded():
    votes = read_vote(
        Reply("A", first_token=log_probabilities({"A": 0.3, " A": 0.3, "B": 0.3, "The": 0.1}) | {"C": -9999}), "ABCN"
    )
    assert votes == pytest.approx({"A": 0, "B": log(0.5), "C": -10, "N": -10})


def test_a_letter_that_is_not_listed_has_at_most_what_is_left():
    assert read_vote(Reply("A", first_token=log_probabilities({"A": 0.8})), "AB") == pytest.approx(
        {"A": 0, "B": log(0.25)}
    )


def test_the_probabilities_of_a_sentences_first_word_are_not_a_vote():
    reply = Reply("A chair like B", reply_tokens=4, first_token=log_probabilities({"A": 0.9, "B": 0.1}))
    assert read_vote(reply, "AB")["B"] == 0


@pytest.mark.parametrize(
    ("text", "first_token"),
    [
        ("The", {"The": 0.97, "A": 1e-5}),
        ("A", {"A": 0.3, "The": 0.29, "B": 0.19}),
        ("", {"A": 0.99}),  # the server took the token for the start of its reasoning
        ("<think>", {"<think>": 0.99, "B": 0.001}),
    ],
)
def test_one_token_is_no_vote_unless_it_is_an_answer_and_the_letters_hold_most(text, first_token):
    with pytest.raises(UnusableReplyError):
        read_vote(Reply(text, reply_tokens=1, first_token=log_probabilities(first_token)), "ABN")


@pytest.mark.parametrize("opener", ["Okay", "A"])
def test_the_first_token_of_hidden_reasoning_does_not_outvote_the_answer(opener):
    reply = Reply("B", reply_tokens=9, first_token=log_probabilities({"A": 1e-4} | {opener: 0.99}))
    assert read_vote(reply, "AB")["B"] == 0


@pytest.mark.parametrize("text", ["Not A", "It isn't B.", "A is not visible", "Is it C?", "Sorry, B is hidden"])
def test_a_letter_that_is_denied_or_doubted_is_no_vote(text):
    with pytest.raises(UnusableReplyError):
        read_vote(Reply(text), "ABCN")


def test_a_reply_that_breaks_off_votes_only_if_it_opens_with_its_answer():
    assert read_vote(Reply("**B.** The other is not", cut_short=True), "AB")["B"] == 0
    with pytest.raises(UnusableReplyError):
        read_vote(Reply("First, candidate B is a chair that", cut_short=True), "AB")
