"""Intervals and tests, apart from the statistics that they qualify."""
