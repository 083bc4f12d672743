"""Gabarito's version, recorded in every report and saved analysis."""

VERSION = "1.0.0"
