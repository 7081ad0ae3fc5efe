"""Detects objects in what a robot senses: RGB-D frames, or a point cloud alone."""
