"""Fits the scorer's weights to commands whose objects are known."""
