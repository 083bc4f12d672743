"""The tabs of results, each redrawn from the state."""
