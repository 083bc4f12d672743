"""Sentences, grids and charts: plain functions of a result, shared by the window and the report."""
