"""Windows that ask the user for something."""
