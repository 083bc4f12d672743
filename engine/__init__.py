"""Gabarito's calculations, with no Qt."""

__version__ = "1.0.0"
