"""Where to look from, what is seen there, and the marks drawn on it."""
