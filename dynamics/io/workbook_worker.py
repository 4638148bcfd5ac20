"""Run as a program: a workbook's bytes in, and its sheets out as JSON, each as tab-separated text.

calamine lays out a sheet's whole rectangle in memory, and aborts if it cannot. One stray cell in a far corner would do
that, so it runs in a process of its own.
"""

import csv
import io
import json
import sys

from python_calamine import CalamineWorkbook

MEMORY = 2**30  # bytes

if __name__ == "__main__":
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    sheets = {}
    for name in book.sheet_names:
        text = io.StringIO()
        rows = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
        cells = ((" ".join(str(cell).split()) for cell in row) for row in rows)
        csv.writer(text, delimiter="\t", lineterminator="\n").writerows(cells)
        sheets[name] = text.getvalue()
    json.dump(sheets, sys.stdout)
