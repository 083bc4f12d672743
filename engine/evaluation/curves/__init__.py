"""Views of a score other than its ROC curve, read from the sweep."""
