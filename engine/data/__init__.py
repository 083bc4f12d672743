"""From a file to the rows that can be judged: reading, labels, guessing the set-up."""
