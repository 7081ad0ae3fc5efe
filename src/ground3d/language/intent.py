"""Classifies a command as an order to go, a stop, a question, a negated order or a mere description."""

import re
from unicodedata import normalize

from ground3d.language.lexicon import words
from ground3d.language.query import Intent as Intent

_COURTESY = r"(?:(?:please|hey|hi|hello|ok|okay|robot|now|just|and|then|so|um|uh|oh|yes|kindly|right now) )*"
_REQUEST = r"(?:(?:can|could|would|will) you |i (?:want|need|would like|d like) you to |let s |lets )"
_MOVE = r"(?:go|come|drive|move|head|walk|navigate|travel|proceed|return|roll|get|(?:take|lead|guide|bring) (?:me|us))"
_THERE = r"(?:to|towards?|near|next to|beside|there)"
_HALT = (
    r"(?:stop|halt|freeze|abort|cancel|whoa|(?:emergency|e) stop|stand still|stay (?:there|here|still|put|where)"
    r"|hold (?:on|it|up|still)|hang on|wait (?:a|there|here))"
)
_NOT = r"\b(?:not|\w+n t|dont|cannot|never|no need) (?:(?:i|you|to|ever|want|need|have|please|yet|even|try) )*"
_VIEWPOINT = r"(?:(?:you|are|re|were|was|to|first) )*(?:fac|look|stand|enter|walk|com(?:e|ing) in|sit|seen|view)"

_GO = re.compile(
    rf"{_COURTESY}{_REQUEST}?{_COURTESY}(?:approach|{_MOVE} (?:(?:over|up|back|on|straight|slowly|close) )*{_THERE}) "
)
_OPENS_WITH_STOP = re.compile(
    rf"(?:no |wait )*{_COURTESY}{_REQUEST}?{_COURTESY}"
    rf"(?:{_HALT} (?!signs? |buttons? |switch |lights? |watch )|(?:don t|dont|do not) move "
    r"|(?:wait|pause|never mind) $)"
)
# "I said stop", but not "the door stop", "don't stop" or "go there and stop".
_ENDS_WITH_STOP = re.compile(
    r"\b(?!(?:the|a|door|bus|t|dont|not|never|and|then) )\w+ (?:stop|halt|abort|cancel|wait) "
    r"(?:(?:it|that|right|now|please|there|here|robot|moving|driving|immediately) )*$"
)
_NEGATED = re.compile(
    rf"{_NOT}(?:approach |{_MOVE} (?:\w+ )?{_THERE} |go )|\b(?:stay|keep|go|get|move|drive) (?:away|clear) "
)
_FORBIDDING = re.compile(rf"{_COURTESY}(?:don t|dont|do not|never|avoid) ")
_TAKEN_BACK = re.compile(
    rf"{_NOT}(?:now |really |do (?:it|that) )?$|\b(?:no|nope|forget (?:it|that)|scratch that|never ?mind|kidding) $"
    r"|\bany(?:thing|where) (?:but|except|other) "
)
_NOT_NOW = re.compile(
    r"\b(?:later|tomorrow|tonight|unless|until|not yet|in case|as soon as|in (?:\w+ ){1,3}(?:second|minute|hour)s?"
    r"|in a (?:moment|while|bit)|at (?:noon|\w+ (?:\d+ )?(?:o clock|[ap] ?m)|\d+(?:[ap]m)?)) "
    rf"|\b(?:if|when|whenever|once) (?!{_VIEWPOINT})|\b(?:after|before) (?!the |an? )"
)
_QUESTION = re.compile(
    rf"{_COURTESY}(?:where|wheres|which|what|whats|who|why|how|is|are|was|does|do (?:you|i|we)|did|should|shall"
    r"|(?:can|could|may) i|have you|tell me) "
)
_HEDGE = re.compile(r"\b(?:maybe|perhaps|possibly|i guess|i suppose|not sure|don t know|no idea) ")


def intent_of(command: str) -> Intent:
    """Return the command's intent. In doubt it is not "go", since only that moves the robot."""
    command = normalize("NFKC", command)  # for a full-width question mark
    sentences = [text for text in re.findall(r"[^.!?;\n]+[.!?;]*", command) if words(text)]
    clauses = [_plain(text) for text in re.split(r"[.!?;,:\n]", command) if words(text)]
    whole = _plain(command)  # Whisper may put a comma or a full stop between any two words
    if any(_OPENS_WITH_STOP.match(text) or _ENDS_WITH_STOP.search(text) for text in clauses):
        return "stop"
    if _NEGATED.search(whole) or (len(clauses) == 1 and _FORBIDDING.match(whole)):
        return "negated"
    if any(map(_is_question, sentences)) or _HEDGE.search(whole):
        return "ask"
    # Only what opens a sentence is an order: "he said, go to the door" is none.
    if any(_GO.match(_plain(text)) for text in sentences):
        return "negated" if any(map(_TAKEN_BACK.search, clauses)) or _NOT_NOW.search(whole) else "go"
    return "refer"


def halts(text: str) -> bool:
    """Return whether a trip under way must end at once: on a stop, a negated order or a correction."""
    return intent_of(text) in ("stop", "negated") or words(text)[:1] in (["no"], ["not"])


def ends_in_negation(text: str) -> bool:
    """Return whether `text` ends as "please don't" does, and so forbids whatever is said next."""
    return bool(re.search(f"{_NOT}$", _plain(text)))


def _plain(text: str) -> str:
    """Return each word with a space after it, so that a pattern's space also ends the last."""
    return "".join(f"{word} " for word in words(text))


def _is_question(sentence: str) -> bool:
    plain = _plain(sentence)
    polite_order = re.match(_COURTESY + _REQUEST, plain) and _GO.match(plain)
    return bool(_QUESTION.match(plain) or ("?" in sentence and not polite_order))
