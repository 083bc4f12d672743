"""The Data tab shows the table, and holds every choice about how it is read and which of its rows are judged."""
