"""The report as a paginated PDF."""
