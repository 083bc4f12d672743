"""Gabarito's version, recorded in every report and saved analysis."""

VERSION = "2.0.0"
FORMAT_VERSION = 4  # of stored settings: see engine/storage/migrations.py
