"""This package holds the Overview tab and its cards."""
