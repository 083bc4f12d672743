"""The set-up on the left of the window."""
