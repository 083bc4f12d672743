"""Logistic regression, which combines several markers into one probability."""
