"""What did the tree learn? This package holds its drawing, its rules, its working and its validation."""
