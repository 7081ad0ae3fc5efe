"""Asks the question that comes with an ambiguous answer, and interprets the reply."""
