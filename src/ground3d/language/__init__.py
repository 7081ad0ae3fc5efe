"""Parses a command into a Query, classifies its intent, and matches its nouns to object labels."""
