"""Gives each object of a scene its probability of being the target of a query. `scores.score` is the entry point."""
