"""The guide and its glossary."""
