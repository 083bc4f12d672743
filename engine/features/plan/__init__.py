"""The plan of a study, which needs no file: its words, its chart, and the form that the window fills in."""
