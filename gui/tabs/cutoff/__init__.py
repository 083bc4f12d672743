"""This package holds the Cut-off & cost tab and its three pages."""
