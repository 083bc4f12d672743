"""This package holds the controls that know nothing of the state."""
