"""Holds a room as an immutable scene, and builds one from files, arrays or a stream of messages."""
