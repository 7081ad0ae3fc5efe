"""Shows a scene in a browser, where a person can try commands and correct its objects."""
