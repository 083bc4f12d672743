"""Controls that know nothing of the state."""
