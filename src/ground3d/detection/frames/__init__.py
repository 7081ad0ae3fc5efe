"""Finds and names objects of any class from RGB-D frames, by where their 2D masks agree in the fused cloud."""
