"""Reads short replies to a clarifying question, such as "the second", "yes" and "neither"."""

import re

from ground3d.language.lexicon import grammar, words

_FILLERS = r"(?:(?:um|uh|oh|ok|okay|please|i mean|i meant|go to|it s|it is|thanks|thank you) )*"
_ORDINALS = {"first": 0, "1st": 0, "former": 0, "second": 1, "2nd": 1, "third": 2, "3rd": 2, "last": -1, "latter": -1}
_YES = r"(?:(?:yes|yeah|yep|sure|correct|exactly|ok|okay|that one|that s it|that s right|i do) ?)+"
_NO = r"(?:(?:no|nope|neither|none|of them|of those|not that one|(?:the |an)other(?: one)?|a different one) ?)+"


def _strip_fillers(reply: str) -> str:
    """Return the reply's words, less those of courtesy and hesitation at either end."""
    padded = "".join(f"{word} " for word in words(reply))
    return re.sub(f"{_FILLERS}$", "", re.sub(f"^{_FILLERS}", "", padded)).strip() or padded.strip()


def completed(reply: str) -> str:
    """Expand a fragment such as "by the door" to "the one by the door". As a command it would mean the door."""
    reply_words = tuple(words(_strip_fillers(reply)))
    kinds = [grammar()[reply_words[:end]][0] for end in range(1, 5) if reply_words[:end] in grammar()]
    is_fragment = "link" in kinds or "side" in kinds or reply_words[:2] == ("to", "the")
    return "the one " * is_fragment + _strip_fillers(reply)


def ordinal_chosen(reply: str) -> int | None:
    """Return the index of the option that a reply such as "the second one" picks, if any."""
    return _ORDINALS.get(re.sub(r"^the | (?:one|option)$", "", _strip_fillers(reply)))


def id_chosen(reply: str) -> int | None:
    """Return the id in "13", "number 13" or "chair 13", if any."""
    match = re.fullmatch(r"(?:[^\d ]+ ){0,3}([0-9]{1,18})", _strip_fillers(reply))
    return int(match[1]) if match else None


def agrees(reply: str) -> bool:
    return bool(re.fullmatch(_YES, _strip_fillers(reply)))


def declines(reply: str) -> bool:
    return bool(re.fullmatch(_NO, _strip_fillers(reply)))
