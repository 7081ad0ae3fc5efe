"""Scores the grounder on benchmarks and recordings, and writes and compares the runs."""
