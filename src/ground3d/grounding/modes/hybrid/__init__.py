"""The mode `hybrid`: geometry shortlists, and a VLM votes where geometry is unsure."""
