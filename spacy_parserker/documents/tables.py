"""The rows of CSV and TSV, which DuckDB reads."""

import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import duckdb

from ..errors import Option, ParserkerError
from .records import Record, find_name, list_names

_TITLE_LINES = 10  # The most lines above the header.
_SETTINGS = "comment = '', max_line_size = 16_000_000, buffer_size = 16_000_000"
# With ignore_errors, DuckDB takes the first row for the header, however the others look.
_SNIFF = f"""SELECT Delimiter, Columns FROM sniff_csv($path, skip = $skip, {{}} header = true,
    ignore_errors = true, all_varchar = true, quote = '"', escape = '"', sample_size = 1,
    {_SETTINGS})"""
# No text has NUL, so a cell is null only if its row is too short.
_READ = f"""FROM read_csv($path, skip = $skip, delim = $delim, quote = $quote, escape = $quote,
    columns = $columns, header = false, auto_detect = false, null_padding = true, nullstr = chr(0),
    parallel = false, {_SETTINGS})"""
_RULES = (
    "Each row needs as many cells as the header. A cell that has a delimiter, a line end or a "
    "double quote goes in double quotes, with those inside it doubled."
)


def read_table(lines: Iterable[str], source: str, kind: str, field: str) -> Iterator[Record]:
    """The rows under a table's header, less the empty ones."""
    rows = _read_rows(lines, source, kind, field)
    if not (names := next((row for row in rows if any(map(_is_filled, row))), None)):
        return
    column, id_column = find_name(names, field), find_name(names, "id")
    if column is None:
        raise ParserkerError(
            f"{source} has no column {field!r}. Name the text's column with ",
            Option("field"),
            f": the header was read as {list_names(names)}. If that is a title, remove it. ",
            _RULES,
        )
    for number, cells in enumerate(rows, 2):
        # Tables that were joined repeat their header. In one column, that may well be a text.
        if any(map(_is_filled, cells)) and (cells != names or len(names) == 1):
            if None in cells:
                raise ParserkerError(f"{source}, row {number}: has too few cells. {_RULES}")
            own = "" if id_column is None else cells[id_column].strip()
            yield Record(number, own or None, cells[column])


def _is_filled(cell: str | None) -> bool:
    return bool(cell and cell.strip())


def _read_rows(lines: Iterable[str], source: str, kind: str, field: str) -> Iterator[tuple]:
    """A table's header and then its rows. DuckDB reads them from a copy in plain UTF-8."""
    with (
        tempfile.TemporaryDirectory() as folder,
        duckdb.connect(
            config={"threads": 1, "memory_limit": "200MB", "temp_directory": folder}
        ) as database,
    ):
        with (copy := Path(folder, "table")).open("wb") as file:
            file.writelines(line.encode() for line in lines)
        try:
            layout = _find_header(database, str(copy), kind, field) | {"quote": '"'}
            if kind == "tsv":  # Many have no quoting.
                try:
                    database.execute(f"SELECT count(COLUMNS(*)) {_READ}", layout).fetchall()
                except duckdb.InvalidInputException:
                    layout["quote"] = ""
            yield from iter(database.execute(_READ, layout).fetchone, None)
        except duckdb.InvalidInputException as error:
            line = re.search(r"Line: (\d+)", str(error))
            place = f"{source}, line {line[1]}" if line else source
            raise ParserkerError(f"{place}: cannot be read as a table. {_RULES}") from None


def _find_header(
    database: duckdb.DuckDBPyConnection, path: str, kind: str, field: str
) -> dict[str, object]:
    """The header is the first row, unless that has one cell and is a title above the header."""
    query = _SNIFF.format("delim = '\t', strict_mode = false," if kind == "tsv" else "")
    titles: list[str] = []
    with suppress(duckdb.InvalidInputException):  # There are no more lines.
        for skip in range(_TITLE_LINES + 1):
            place = {"path": path, "skip": skip}
            [(delimiter, columns)] = database.execute(query, place).fetchall()
            names = [column["name"] for column in columns]
            if len(names) > 1 and (not titles or find_name(names, field) is not None):
                cells = dict.fromkeys(map(str, range(len(names))), "VARCHAR")
                return place | {"delim": delimiter, "columns": cells}
            # A line that names the text's column is the header, unless the very next one does too.
            if len(names) > 1 or find_name(titles, field) is not None:
                break
            titles += re.split('[,;\t|"]', names[0])
    return {"path": path, "skip": 0, "delim": "\x1f", "columns": {"0": "VARCHAR"}}
