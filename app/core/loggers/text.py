"""A file's bytes as delimited text, so that workbooks and text files share one reader."""

import csv
import io
import math
import re
import zipfile
import zlib
from datetime import timedelta

import charset_normalizer

from app.core.errors import InputError
from app.core.loggers.sources import Source, refuse_oversize

MAX_SHEET_CELLS = 20_000_000
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, ValueError, EOFError, RuntimeError, OSError)  # damage, or a password


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLD_EXCEL))


def sheets_of(source: Source) -> dict[str, str]:
    """The text of each sheet by name, with plain line ends. A text file is one sheet with no name."""
    if is_workbook(source.content):
        return _workbook_sheets(source)
    # No threshold: the NUL bytes that a crash leaves would otherwise count against every encoding.
    decoded = charset_normalizer.from_bytes(
        source.content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=math.inf
    ).best()
    text = str(decoded)
    if decoded is None or len(re.findall(r"[\x01-\x08\x0e-\x19]", text[:4096])) > len(text[:4096]) / 50:
        raise InputError(
            f"{source.name} is binary, or text in an unknown encoding. "
            "Export it from the logger's software as CSV (UTF-8) or xlsx."
        )
    if "\0" in text:
        *cut_short, rest = re.split("\0{2,}", text)
        # The line before a run of NULs may stop in mid-number.
        text = "".join([*(part[: part.rfind("\n") + 1] for part in cut_short), rest]).replace("\0", "")
    if "\r" in text:
        text = re.sub("\r+\n?", "\n", text) if "\r\r\n" in text else text.replace("\r\n", "\n").replace("\r", "\n")
    return {"": text.lstrip("\ufeff")}


def _workbook_sheets(source: Source) -> dict[str, str]:
    import python_calamine

    try:
        if source.content.startswith(_ZIP):
            _refuse_vast_workbook(source)
        book = python_calamine.CalamineWorkbook.from_filelike(io.BytesIO(source.content))
        sheets = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names}
        return {name: _as_text(sheet.to_python(skip_empty_area=False)) for name, sheet in sheets.items()}
    except (python_calamine.CalamineError, *_ZIP_ERRORS) as error:
        raise InputError(
            f"{source.name} cannot be read as a workbook ({error}). Save it again as xlsx or CSV, with no password."
        ) from None


def _refuse_vast_workbook(source: Source) -> None:
    """A small workbook can unpack to gigabytes, and one stray cell far out makes every cell before it count."""
    with zipfile.ZipFile(io.BytesIO(source.content)) as archive:
        refuse_oversize(f"{source.name}, unpacked,", sum(part.file_size for part in archive.infolist()))
        for part in archive.namelist():
            with archive.open(part) as xml:
                corner = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', xml.read(2048))
            if corner:
                columns = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(corner[1])))
                if columns * int(corner[2]) > MAX_SHEET_CELLS:
                    raise InputError(
                        f"{source.name} reaches to cell {(corner[1] + corner[2]).decode()}, and the limit is "
                        f"{MAX_SHEET_CELLS:,} cells a sheet. Delete what lies beyond the readings, or save it as CSV."
                    )


def _as_text(rows: list[list]) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(map(_cell_text, row) for row in rows)
    return text.getvalue()


def _cell_text(cell: object) -> object:
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(round(cell.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    if isinstance(cell, float) and cell.is_integer():
        return int(cell)
    return " ".join(cell.split()) if isinstance(cell, str) else cell
