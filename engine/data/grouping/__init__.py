"""Dividing the rows by one column: by its values, by bands of a number, or by periods."""
