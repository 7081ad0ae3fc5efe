"""The pipeline that answers a command: the Grounder, its modes, the proof, the steps and the dialogue."""
