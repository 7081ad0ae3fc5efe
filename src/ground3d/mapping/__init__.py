"""Builds what is known of a place from files, bags and live sensors."""
