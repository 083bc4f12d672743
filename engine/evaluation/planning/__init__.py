"""How many cases a study needs, so that the interval which will judge it passes a mark or is narrow enough."""
