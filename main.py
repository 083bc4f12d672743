"""Gabarito's command line."""
