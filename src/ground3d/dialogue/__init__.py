"""The question that comes with an ambiguous answer, and the reply that settles it."""
