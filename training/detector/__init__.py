"""Trains the network that finds objects in a bare cloud. Run `python -m training.detector --help`."""
