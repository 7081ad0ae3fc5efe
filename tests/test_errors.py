"""Tests how another program's message is shortened."""

import pytest

from ground3d.errors import one_line


@pytest.mark.parametrize(
    ("cause", "line"),
    [
        ("two\n lines", "two lines"),
        (KeyError(), "KeyError"),
        ("there is nothing at example.org/models", "there is nothing at..."),
        ("a " + "x" * 50, "a " + "x" * 23 + "..."),
    ],
)
def test_a_long_message_is_cut_between_words_where_it_has_any(cause, line):
    assert one_line(cause, 25) == line
