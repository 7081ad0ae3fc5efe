"""Chooses cameras, renders clouds, and marks objects in the pictures that a VLM is shown."""
