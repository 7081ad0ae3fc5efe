"""Ships a furnished room with the library, so that the demo needs no download."""
