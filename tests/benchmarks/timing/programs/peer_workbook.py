"""`peer_workbook.py WORKBOOK COPY`: the seconds that XlsxWriter alone takes to write a workbook's cells again."""

import json
import sys
import time
from datetime import date

import xlsxwriter
from python_calamine import CalamineWorkbook

original = CalamineWorkbook.from_path(sys.argv[1])
sheets = [original.get_sheet_by_name(name).to_python() for name in original.sheet_names]

started = time.perf_counter()
with xlsxwriter.Workbook(sys.argv[2], {"constant_memory": True, "default_date_format": "yyyy-mm-dd"}) as book:
    for rows in sheets:
        sheet = book.add_worksheet()
        for row, values in enumerate(rows):
            for column, value in enumerate(values):
                # The typed calls, since `write` would search each text for formulas and links.
                if isinstance(value, float):
                    sheet.write_number(row, column, value)
                elif isinstance(value, date):
                    sheet.write_datetime(row, column, value)
                elif value:
                    sheet.write_string(row, column, value)
print(json.dumps({"seconds": time.perf_counter() - started, "rows": max(map(len, sheets))}))
