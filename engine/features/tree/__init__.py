"""A tree as the reader meets it: its drawing, its rules, its working and its validation."""
