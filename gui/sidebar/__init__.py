"""This package holds the set-up on the left of the window."""
