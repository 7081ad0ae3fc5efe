"""Estimates depth in rendered views, and describes the depth and layout of objects in sentences for a VLM."""
