"""What is written to disk: reports in each format, and the saved analysis."""
