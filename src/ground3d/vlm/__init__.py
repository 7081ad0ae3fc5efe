"""Prompts a vision-language model (VLM), on a server or in process, and reads its replies."""
