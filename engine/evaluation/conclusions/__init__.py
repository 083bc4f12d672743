"""Conclusions: what the figures allow Gabarito to claim, and what in a sample stops a claim."""
