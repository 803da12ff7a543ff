"""The texts and ids in records, and reading them from JSON."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import chain, islice
from typing import Any, NamedTuple

from ..errors import Option, ParserkerError, first_line

Skip = Callable[[ParserkerError], None]  # Told of a record that cannot be read. It may raise.
_JSON = json.JSONDecoder(parse_int=Decimal)  # Python's int refuses a very long number.


class Record(NamedTuple):
    number: int  # Its line, its place in a JSON array, or its row in a table whose header is 1.
    id: str | None
    text: str


def sniff_records(head: str, field: str | None) -> str | None:
    """The kind of records that a file's first characters show. A table's header has ``field``."""
    if re.match(r'\s*\{\s*"[^"\n]*"\s*:', head):
        return "json"
    if re.match(r'\s*\[\s*(\{\s*"[^"\n]*"\s*:|"(\\.|[^"\\\n])*"\s*(,\s*"|\]\s*$))', head):
        return "json"
    first = head.lstrip("\n").partition("\n")[0].replace('"', "")
    names = re.split(r"[,;\t|](?! )", first)  # In prose, a comma has a space after it.
    if field and len(names) > 1 and find_name(names, field) is not None:
        return "tsv" if "\t" in first else "csv"
    return None


def read_json(
    lines: Iterable[str], source: str, field: str, check: Callable[[str, int], str], skip: Skip
) -> Iterator[Record]:
    """JSON Lines, or one value on any number of lines. ``check`` refuses a misread line."""
    numbered = enumerate(lines, 1)
    filled = ((number, line) for number, line in numbered if line.strip())
    first = list(islice(filled, 1))
    if first and (first[0][1].lstrip().startswith("[") or _runs_on(first[0][1])):
        whole = "".join(check(line, number) for number, line in chain(first, numbered))
        values = enumerate(_load_values("\n" * (first[0][0] - 1) + whole, source), 1)
        yield from _make_records(values, lambda value, _: value, f"{source}, item", field, skip)
        return

    def load(line: str, number: int) -> Any:
        try:
            return _JSON.decode(check(line, number))
        except (json.JSONDecodeError, RecursionError):
            problem = f'each line must be a JSON object like {{"{field}": "..."}}'
            raise ParserkerError(f"{source}, line {number}: {problem}.") from None

    yield from _make_records(chain(first, filled), load, f"{source}, line", field, skip)


def _runs_on(line: str) -> bool:
    """Whether a line begins a JSON value that it does not finish."""
    try:
        _JSON.decode(line)
    except (json.JSONDecodeError, RecursionError) as error:
        return getattr(error, "pos", None) == len(line)
    return False


def _load_values(text: str, source: str) -> Iterator[Any]:
    """The objects or strings of each array in the text, and each object that is in none."""
    position = 0
    while start := re.compile(r"\S").search(text, position):
        try:
            value, position = _JSON.raw_decode(text, start.start())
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
    if (column := find_name(names, field)) is None:
        raise ParserkerError(
            f'{origin}: each {origin.split()[-2]} must be an object like {{"{field}": "..."}}. '
            "Name the text's field with ",
            Option("field"),
            f": this one has {list_names(names)}.",
        )
    text = "" if values[column] is None else values[column]
    if not isinstance(text, str):
        raise ParserkerError(
            f"{origin}: {field!r} is no string. Name the text's with ", Option("field"), "."
        )
    own = None if (at := find_name(names, "id")) is None else values[at]
    if re.search("[\ud800-\udfff]", f"{own}{text}"):
        raise ParserkerError(f"{origin}: has half a character. Make it valid Unicode.")
    return None if own in (None, "") else str(own), text


def find_name(names: Sequence[str], wanted: str) -> int | None:
    """A name's position, if need be in another case or with spaces around it."""
    if wanted in names:
        return names.index(wanted)
    plain = [name.strip().casefold() for name in names]
    return plain.index(wanted.casefold()) if wanted.casefold() in plain else None


def list_names(names: Sequence[str]) -> str:
    return ", ".join(repr(name[:50]) for name in names[:12]) or "none"
