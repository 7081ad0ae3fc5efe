"""Turns speech, from a file or a microphone, into commands as text."""
