"""The ways to decide which object is meant: by geometry, by a VLM as in the paper, or by both."""
