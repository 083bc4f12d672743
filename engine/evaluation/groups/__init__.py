"""Results within groups of cases."""
