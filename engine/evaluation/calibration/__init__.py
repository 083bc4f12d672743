"""Scores as risks: whether the probabilities can be taken at their word, and what acting on them gains."""
