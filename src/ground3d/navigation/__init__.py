"""Finds where a robot should stand to be at an object."""
