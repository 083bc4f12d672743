"""New cases, which have no true class, are decided by the model on show."""
