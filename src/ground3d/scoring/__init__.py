"""From a Query and a room to a probability for each object."""
