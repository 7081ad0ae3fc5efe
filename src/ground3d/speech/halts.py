"""Keeps the halt, and nothing else, of speech that must not be obeyed: it is unclear, or lacks the wake word."""

from ground3d.language.command import read_command


def halt_in(text: str) -> str:
    """Return words that halt the robot if `text` does, or else "". Those of "no, the blue one" send it nowhere."""
    command = read_command(text)
    if not command.halts:
        return ""
    reply = command.reply
    may_choose = command.reading.only_refuses and (reply.rest or reply.meanings & {"other", "any"})
    return text if command.intent in ("stop", "negated") and not may_choose else "Stop."
