"""Finding the table in rows of cells that may have titles above and totals below: text files and sheets only."""
