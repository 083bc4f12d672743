"""What the window does to an analysis: opening it, editing it, adding a file, and what it offers next."""
