"""Holds what is known of a place: its objects, its areas and what a person has corrected."""
