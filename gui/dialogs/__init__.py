"""This package holds the windows that ask the user for something."""
