"""This package writes the report as a paginated PDF."""
