"""Which cut-off should decide, and how firm is that choice?"""
