"""This package holds the guide and its glossary."""
