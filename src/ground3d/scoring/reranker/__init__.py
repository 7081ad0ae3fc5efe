"""A small neural network that re-ranks the scorer's best candidates, from the sentence, the room and the cues."""
