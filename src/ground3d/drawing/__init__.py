"""Draws answers and depth maps for people to look at. No model is shown these pictures."""
