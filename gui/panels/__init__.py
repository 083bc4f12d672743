"""The parts of the window, each redrawn from the state."""
