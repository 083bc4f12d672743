"""Save one table by itself as CSV or as a workbook, such as the rows on show or the decisions for new cases.

A `Listing` is a table that may have millions of rows, and is produced in batches.
"""

from pathlib import Path

from engine.base.files import replacing
from engine.base.problems import Problem
from engine.base.progress import Checkpoint
from engine.base.text import Text
from engine.data.notation import Mark
from engine.features.blocks import Listing
from engine.report.csv_file import write_csv


def write_table(listing: Listing, decimal: Mark | None, path: Path, checkpoint: Checkpoint) -> None:
    """Write a listing, whole or not at all, in the format that the file's ending names. `decimal` is for CSV."""
    if path.suffix.lower() != ".xlsx":
        write_csv(path, listing, decimal, checkpoint)
        return
    from engine.report.workbook import fits_a_sheet, write_sheet  # which loads XlsxWriter

    if not fits_a_sheet(listing):
        raise Problem(Text("{table:q} is larger than a sheet can hold. Save it as CSV.", table=listing.title))
    with replacing(path) as scratch:
        write_sheet(scratch, listing, checkpoint)
