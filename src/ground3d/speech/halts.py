"""Keeps the halt, and nothing else, of speech that must not be obeyed: it is unclear, or lacks the wake word."""

from ground3d.language.intent import halts, read_command
from ground3d.language.reply_text import read_reply


def halt_in(text: str) -> str:
    """Return words that halt the robot if `text` does, or else "". Those of "no, the blue one" send it nowhere."""
    if not halts(text):
        return ""
    reading, reply = read_command(text), read_reply(text)
    may_choose = reading.only_refuses and (reply.rest or reply.meanings & {"other", "any"})
    return text if reading.intent in ("stop", "negated") and not may_choose else "Stop."
