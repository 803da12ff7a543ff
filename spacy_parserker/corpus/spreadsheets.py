"""Cells of CSV that a spreadsheet shows as they are."""

import csv
import io
from collections.abc import Iterable

from ..documents.reading import Document

_FORMULA = tuple("=+-@＝＋－＠")


def name_document(document: Document) -> str:
    """A record's id, or else its file and its number there."""
    place = document.file or "input"
    return document.id or (place if document.number is None else f"{place}:{document.number}")


def write_cells(cells: Iterable[str | float]) -> str:
    """A line of CSV. A text that would run as a formula gets an apostrophe before it.

    Texts are always quoted, as some spreadsheets also end a cell at a semicolon or a tab.
    """
    safe = (f"'{x}" if isinstance(x, str) and x.lstrip().startswith(_FORMULA) else x for x in cells)
    line = io.StringIO()
    csv.writer(line, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n").writerow(safe)
    return line.getvalue()
