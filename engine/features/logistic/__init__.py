"""What a logistic regression says: its odds ratios, its formula, and whether it beats its best marker."""
