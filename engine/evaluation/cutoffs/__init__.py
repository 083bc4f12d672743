"""Choosing a cut-off, and how far to trust the choice."""
