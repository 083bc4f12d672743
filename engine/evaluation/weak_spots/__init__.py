"""Conditions on the other columns under which a model does clearly worse."""
