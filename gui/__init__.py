"""This package is the window. It holds the current inputs, and shows what the engine makes of them."""
