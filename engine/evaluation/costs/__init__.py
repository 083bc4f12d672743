"""The cost of each answer."""
