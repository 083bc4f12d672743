"""This package holds the tabs of results."""
