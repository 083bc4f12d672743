"""Judging predictions: the matrix, costs, metrics, cut-offs, comparisons and findings."""
