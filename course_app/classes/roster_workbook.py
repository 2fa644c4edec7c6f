"""Reads the sheets of a workbook as CSV, in a process of its own.

calamine allocates every cell between a sheet's corners, and aborts the process if it cannot. A small file can ask for
gigabytes, or unpack to them. So this module runs itself as a program, with limits on memory and time.
"""

import csv
import io
import json
import resource
import subprocess
import sys

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx and .ods; .xls, and any workbook that has a password
MEMORY_BYTES = 512 * 1024 * 1024
CPU_SECONDS = 5
WALL_SECONDS = 60
MAX_CELLS = 2_000_000
MAX_CHARACTERS = 8_000_000

_UNREADABLE, _TOO_LARGE = 3, 4


class UnreadableWorkbook(Exception):
    pass


class WorkbookTooLarge(Exception):
    pass


def read_sheets(data: bytes) -> dict[str, str]:
    """The visible sheets, by name. Each row is one line, so a line's number is its row's."""
    try:
        reader = subprocess.run(
            [sys.executable, "-P", __file__], input=data, capture_output=True, timeout=WALL_SECONDS, check=False
        )
    except subprocess.TimeoutExpired:
        raise WorkbookTooLarge from None
    if reader.returncode == _TOO_LARGE or reader.returncode < 0:  # A limit ends the process with a signal.
        raise WorkbookTooLarge
    if reader.returncode == _UNREADABLE:
        raise UnreadableWorkbook
    if reader.returncode:
        raise RuntimeError(f"The reader of workbooks failed: {reader.stderr.decode(errors='replace')}")
    sheets: dict[str, str] = json.loads(reader.stdout)
    return sheets


def _main() -> int:
    import python_calamine as calamine

    for limit, value in (
        (resource.RLIMIT_AS, MEMORY_BYTES),
        (resource.RLIMIT_CPU, CPU_SECONDS),
        (resource.RLIMIT_CORE, 0),
    ):
        resource.setrlimit(limit, (value, value))
    try:
        workbook = calamine.CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    except BaseException:  # A panic in calamine is not an Exception.
        return _UNREADABLE
    sheets: dict[str, str] = {}
    try:
        for each in workbook.sheets_metadata:
            if each.visible != calamine.SheetVisibleEnum.Visible or each.typ != calamine.SheetTypeEnum.WorkSheet:
                continue
            sheet = workbook.get_sheet_by_name(each.name, load_merged_cells=False)
            if sheet.end and (sheet.end[0] + 1) * (sheet.end[1] + 1) > MAX_CELLS:
                return _TOO_LARGE
            text = io.StringIO()
            csv.writer(text).writerows(map(_shown, row) for row in sheet.to_python(skip_empty_area=False))
            sheets[each.name] = text.getvalue()
    except BaseException:  # calamine's own limit on cells raises the same error as a damaged sheet does.
        return _TOO_LARGE
    if sum(map(len, (*sheets, *sheets.values()))) > MAX_CHARACTERS:
        return _TOO_LARGE
    json.dump(sheets, sys.stdout)
    return 0


def _shown(cell: object) -> str:
    """A workbook stores the id 1042 as 1042.0."""
    return " ".join(str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell).split())


if __name__ == "__main__":
    sys.exit(_main())
