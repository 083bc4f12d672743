"""This package holds the writers. Each turns what `engine.features` made into one format, and computes nothing."""
