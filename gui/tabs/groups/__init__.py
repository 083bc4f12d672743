"""This package holds the Groups tab and its two pages."""
