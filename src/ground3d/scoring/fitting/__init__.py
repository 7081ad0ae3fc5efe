"""Fitting the scorer's knowledge to commands whose objects are known."""
