"""Tests read single parts of a report through these."""

from engine.features.registry import Features


def methods(analysis):
    """Return the paragraph on methods."""
    return Features(analysis).section_blocks("methods")[-1]
