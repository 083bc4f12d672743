"""The Cut-off & cost tab."""
