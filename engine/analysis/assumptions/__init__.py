"""Rows that must not be pooled: what Gabarito assumes about them by itself, what it asks, and what it only offers.

They are a subject's repeated rows, training rows among test rows, and the stacked rows of several models.
An assumption is made once, so one that the user has undone stays undone.
"""
