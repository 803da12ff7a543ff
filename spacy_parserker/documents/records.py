"""The texts and ids in JSON Lines, JSON arrays, CSV and TSV."""

import csv
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from ..errors import Option, ParserkerError, first_line

Skip = Callable[[ParserkerError], None]  # Told of a record that cannot be read. It may raise.
_DELIMITERS = ",;\t|"
_ONE_COLUMN = "\0"  # A delimiter that no text has.
_TITLE_LINES = 20  # The header is looked for in this many lines.


class Record(NamedTuple):
    number: int  # Its line, or its place in a JSON array.
    id: str | None
    text: str


def sniff_records(head: str, field: str) -> str | None:
    """The kind of records that a file's first characters show, if any."""
    if re.match(r'\s*\{\s*"[^"\n]*"\s*:', head):
        return "json"
    if re.match(r'\s*\[\s*(\{\s*"[^"\n]*"\s*:|"(\\.|[^"\\\n])*"\s*(,\s*"|\]\s*$))', head):
        return "json"
    first = head.lstrip("\n").partition("\n")[0]
    for delimiter in _DELIMITERS:
        names = _split_row(first, delimiter)
        # In prose, a comma has a space after it.
        if len(names) > 1 and _find(names, field) is not None and f"{delimiter} " not in first:
            return "tsv" if delimiter == "\t" else "csv"
    return None


def read_json(
    lines: Iterable[str], source: str, field: str, check: Callable[[str, int], str], skip: Skip
) -> Iterator[Record]:
    """JSON Lines, or one value on any number of lines. ``check`` refuses a misread line."""
    numbered = enumerate(lines, 1)
    filled = ((number, line) for number, line in numbered if line.strip())
    first = list(islice(filled, 1))
    if first and re.match(r"\s*(\[|\{\s*$)", first[0][1]):
        whole = "".join(check(line, number) for number, line in chain(first, numbered))
        values = enumerate(_load_values("\n" * (first[0][0] - 1) + whole, source), 1)
        yield from _make_records(values, lambda value, _: value, f"{source}, item", field, skip)
        return

    def load(line: str, number: int) -> Any:
        try:
            return json.loads(check(line, number))
        except (json.JSONDecodeError, RecursionError):
            problem = f'each line must be a JSON object like {{"{field}": "..."}}'
            raise ParserkerError(f"{source}, line {number}: {problem}.") from None

    yield from _make_records(chain(first, filled), load, f"{source}, line", field, skip)


def read_table(
    read: Callable[[], Iterable[str]], source: str, kind: str, field: str, skip: Skip
) -> Iterator[Record]:
    """The rows under the header that has ``field``. ``read`` gives the lines, at each call."""
    csv.field_size_limit(2**31 - 1)
    if not (top := list(islice(read(), _TITLE_LINES))):
        return
    start, delimiter, names = _find_header(top, source, field)
    column, id_column = _find(names, field) or 0, _find(names, "id")
    is_spaced = f"{delimiter} " in top[start - 1]

    def split_rows() -> Iterator[tuple[int, list[str]]]:
        return _split_rows(islice(read(), start, None), start, source, delimiter, is_spaced)

    rows = split_rows()
    is_tsv = delimiter == "\t" or (kind == "tsv" and len(names) == 1)
    if is_tsv and not _is_quoted_as_csv(split_rows(), len(names), read()):
        lines = islice(enumerate(read(), 1), start, None)
        rows = ((number, line.rstrip("\n").split(delimiter)) for number, line in lines)
    for number, cells in rows:
        if not "".join(cells).strip() or [cell.strip() for cell in cells] == names:
            continue
        if len(cells) <= column or "".join(cells[len(names) :]).strip():
            problem = f"has {len(cells)} cells, and the header has {len(names)}"
            fix = f"Put any text that has {delimiter!r} or a line end in double quotes"
            skip(ParserkerError(f"{source}, line {number}: {problem}. {fix}."))
        else:
            own = "" if id_column is None else "".join(cells[id_column : id_column + 1]).strip()
            yield Record(number, own or None, cells[column])


def _load_values(text: str, source: str) -> Iterator[Any]:
    """The objects or strings of each array in the text, and each object that is in none."""
    decoder, position = json.JSONDecoder(), 0
    while start := re.compile(r"\S").search(text, position):
        try:
            value, position = decoder.raw_decode(text, start.start())
        except (ValueError, RecursionError) as error:
            raise ParserkerError(
                f"{source} is not valid JSON ({first_line(error)}). Mend it there."
            ) from None
        yield from value if isinstance(value, list) else [value]


def _make_records(
    items: Iterable[tuple[int, Any]],
    load: Callable[[Any, int], Any],
    place: str,
    field: str,
    skip: Skip,
) -> Iterator[Record]:
    for number, item in items:
        try:
            record = Record(number, *_read_object(load(item, number), f"{place} {number}", field))
        except ParserkerError as error:
            skip(error)
        else:
            yield record


def _read_object(value: Any, origin: str, field: str) -> tuple[str | None, str]:
    """An object's id and text. A bare string is a text, and null is an empty one."""
    fields = value if isinstance(value, dict) else {field: value}
    names, values = list(fields), list(fields.values())
    if (column := _find(names, field)) is None:
        raise ParserkerError(
            f'{origin}: each {origin.split()[-2]} must be an object like {{"{field}": "..."}}. '
            "Name the text's field with ",
            Option("field"),
            f": this one has {_list(names)}.",
        )
    text = "" if values[column] is None else values[column]
    if not isinstance(text, str):
        raise ParserkerError(
            f"{origin}: {field!r} is no string. Name the text's with ", Option("field"), "."
        )
    own = None if (at := _find(names, "id")) is None else values[at]
    if re.search("[\ud800-\udfff]", f"{own}{text}"):
        raise ParserkerError(f"{origin}: has half a character. Make it valid Unicode.")
    return None if own in (None, "") else str(own), text


def _find_header(lines: Sequence[str], source: str, field: str) -> tuple[int, str, list[str]]:
    """The header's line, delimiter and names. Only titles, with fewer cells, may be above it."""
    headers = []
    for delimiter in _DELIMITERS + _ONE_COLUMN:
        widest = 0
        for number, line in enumerate(lines, 1):
            names = [name.strip() for name in _split_row(line, delimiter)]
            is_row = len(names) > 1 or delimiter == _ONE_COLUMN
            filled = sum(map(bool, names))
            if is_row and filled > widest and _find(names, field) is not None:
                headers.append((number, delimiter, names))
            widest = max(widest, filled if any(each in line for each in _DELIMITERS) else 0)
    if not headers:
        rows = (_split_row(line, each) for line in lines[:3] for each in _DELIMITERS)
        raise ParserkerError(
            f"{source} has no column {field!r}. Name the text's column with ",
            Option("field"),
            f": the header has {_list(max(rows, key=len))}.",
        )
    return min(headers, key=lambda header: (header[0], -len(header[2])))


def _split_row(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])


def _split_rows(
    lines: Iterable[str], before: int, source: str, delimiter: str, is_spaced: bool
) -> Iterator[tuple[int, list[str]]]:
    """Each row, and the line that it begins on, when ``before`` lines come before these."""
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=is_spaced, strict=True)
    number = before + 1
    try:
        for cells in rows:
            yield number, cells
            number = before + rows.line_num + 1
    except csv.Error:
        raise _QuoteError(
            f"{source}, line {number}: a cell opens with a double quote and does not end with "
            "one. Put the whole cell in quotes, and double those inside it."
        ) from None


class _QuoteError(ParserkerError):
    """An error for rows that are not quoted as CSV's are."""


def _is_quoted_as_csv(
    rows: Iterable[tuple[int, list[str]]], width: int, lines: Iterable[str]
) -> bool:
    """Whether a TSV file's cells are quoted, as a spreadsheet's are. If not, a quote is text."""
    is_doubled = any('""' in line for line in lines)  # As a spreadsheet writes a quote in a cell.
    try:
        # A stray quote would swallow the rows up to the next one, tabs and all.
        return not any(
            0 < cell.count("\t") == cell.count("\n") * (width - 1) or '"' in cell and not is_doubled
            for _, row in rows
            for cell in row
        )
    except _QuoteError:
        return False


def _find(names: Sequence[str], wanted: str) -> int | None:
    """A name's position, if need be in another case or with spaces around it."""
    if wanted in names:
        return names.index(wanted)
    plain = [name.strip().casefold() for name in names]
    return plain.index(wanted.casefold()) if wanted.casefold() in plain else None


def _list(names: Sequence[str]) -> str:
    return ", ".join(repr(name[:30]) for name in names[:12]) or "none"
