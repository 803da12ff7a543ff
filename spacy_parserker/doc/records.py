"""How trees are stored on a Doc: one record of plain values a sentence.

Only such values, under a span's key, survive ``Doc.from_docs`` and ``Span.as_doc``.
Those two also copy keys that no longer fit the text, so a record holds a checksum of
its sentence. The checksum is in the key too, or a stale record could replace a good one.
"""

import zlib
from bisect import bisect_right
from collections.abc import Iterable
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from spacy.tokens import Doc

from ..errors import ParserkerError
from ..trees.parse import Parse

# Format 2 adds labels and tags, and 3 function tags. A record has the lowest that holds it.
FORMAT = 3
NO_CODE = -1
Key = tuple[str, str, int, int]


class _Found(NamedTuple):
    """A parse, and the entry of ``Doc.user_data`` that it was read from."""

    parse: Parse
    key: Key
    record: dict[str, Any]


# What was last read from each Doc, so that a look-up need not scan all its sentences.
_read: WeakKeyDictionary[Doc, dict[str, tuple[int, list[_Found]]]] = WeakKeyDictionary()


def write_parses(doc: Doc, prefix: str, parses: Iterable[Parse]) -> None:
    """Store parses on a Doc, in place of any that it had under this prefix."""
    for key in _keys(doc, prefix):
        del user_data(doc)[key]
    _read.pop(doc, None)
    for parse in parses:
        record = _to_record(parse)
        name = f"{prefix}parserker:{record['checksum']:08x}"
        user_data(doc)["._.", name, parse.start, parse.end] = record


def read_parses(doc: Doc, prefix: str) -> list[Parse]:
    """The stored parses that match the Doc's text, in order and not overlapping."""
    return [each.parse for each in _read_all(doc, prefix)]


def parse_at(doc: Doc, prefix: str, offset: int) -> Parse | None:
    """The parse of the sentence that holds a character."""
    size, known = _read.get(doc, {}).get(prefix, (-1, []))
    found = _search(known, offset)
    if found and user_data(doc).get(found.key) is found.record:
        return found.parse
    if found or size != len(doc.user_data):
        found = _search(_read_all(doc, prefix), offset)
    return found.parse if found else None


def user_data(doc: Doc) -> dict[Any, Any]:
    """``doc.user_data`` with its true type: the keys of extensions are tuples."""
    return doc.user_data


def _to_record(parse: Parse) -> dict[str, Any]:
    record: dict[str, Any] = {
        "format": 1,
        "checksum": _checksum(parse.text),
        "bits": parse.bits,
        "starts": [start - parse.start for start in parse.starts],
        "ends": [end - parse.start for end in parse.ends],
        "codes": [NO_CODE if code is None else code for code in parse.codes],
        "probabilities": parse.probabilities,
        "labels": None,
    }
    if parse.labels is not None:
        tags = [[offset - parse.start, tag] for offset, tag in parse.tags.items()]
        record |= {"format": 2, "labels": [[*chain] for chain in parse.labels], "tags": tags}
    if parse.functions and any(map(any, parse.functions)):
        functions = [[[*tags] for tags in chain] for chain in parse.functions]
        record |= {"format": 3, "functions": functions}
    return record


def _from_record(record: dict[str, Any], text: str, start: int) -> Parse:
    return Parse(
        text=text,
        start=start,
        bits=record["bits"],
        starts=[start + offset for offset in record["starts"]],
        ends=[start + offset for offset in record["ends"]],
        codes=[None if code == NO_CODE else code for code in record["codes"]],
        probabilities=record["probabilities"],
        labels=None if record["labels"] is None else [*map(tuple, record["labels"])],
        functions=[tuple(map(tuple, chain)) for chain in record.get("functions", ())] or None,
        tags={start + offset: tag for offset, tag in record.get("tags", ())},
    )


def _read_all(doc: Doc, prefix: str) -> list[_Found]:
    found: list[_Found] = []
    text = doc.text
    for key in sorted(_keys(doc, prefix), key=lambda key: (key[2], -key[3])):
        record, (start, end) = user_data(doc)[key], key[2:]
        if record["format"] > FORMAT:
            raise ParserkerError(
                f"This Doc's trees are in format {record['format']}, from a later release. "
                "Upgrade spacy-parserker."
            )
        free = found[-1].parse.end if found else 0
        if free <= start and end <= len(text) and record["checksum"] == _checksum(text[start:end]):
            found.append(_Found(_from_record(record, text[start:end], start), key, record))
    _read.setdefault(doc, {})[prefix] = len(doc.user_data), found
    return found


def _search(found: list[_Found], offset: int) -> _Found | None:
    index = bisect_right(found, offset, key=lambda each: each.parse.start) - 1
    return found[index] if index >= 0 and offset < found[index].parse.end else None


def _keys(doc: Doc, prefix: str) -> list[Key]:
    name = f"{prefix}parserker:"
    keys = (key for key in user_data(doc) if isinstance(key, tuple) and len(key) == 4)
    return [key for key in keys if key[0] == "._." and key[1].startswith(name)]


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode())
