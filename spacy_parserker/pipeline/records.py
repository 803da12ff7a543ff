"""How trees are stored on a Doc: one record of plain values a sentence.

Only such values, under a span's key, survive ``Doc.from_docs`` and ``Span.as_doc``.
Those two also copy keys that no longer fit the text, so a record holds a checksum of
its sentence. The checksum is in the key too, or a stale record could replace a good one.
"""

import zlib
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from spacy.tokens import Doc

from ..errors import ParserkerError
from ..trees.tree import find_parents

FORMAT = 2  # It adds labels and tags. A record with neither is still written as format 1.
NO_CODE = -1
Key = tuple[str, str, int, int]


class Parse(NamedTuple):
    """A sentence's nodes in pre-order. Every offset counts the Doc's characters."""

    start: int
    end: int
    starts: np.ndarray
    ends: np.ndarray
    codes: np.ndarray
    probabilities: np.ndarray
    labels: list[tuple[str, ...]] | None  # Each node's categories, if the model has any.
    tags: dict[int, str] | None  # By where each token starts.


class Record:
    """A stored sentence, for reading. Nodes are known by their index."""

    def __init__(self, key: Key, stored: dict[str, Any]) -> None:
        self.key, self.stored = key, stored
        self.start, self.end = key[2:]
        self.starts = [self.start + offset for offset in stored["starts"]]
        self.ends = [self.start + offset for offset in stored["ends"]]
        self._digits = (stored["bits"] + 3) // 4

    @cached_property
    def parents(self) -> list[int]:
        return find_parents(self.starts, self.ends)

    @cached_property
    def by_bounds(self) -> dict[tuple[int, int], int]:
        return {bounds: i for i, bounds in enumerate(zip(self.starts, self.ends, strict=True))}

    def code(self, node: int) -> int | None:
        code = self.stored["codes"][node]
        return None if code == NO_CODE else code

    @property
    def is_labelled(self) -> bool:
        return self.stored["labels"] is not None

    @cached_property
    def tags(self) -> dict[int, str]:
        return {self.start + offset: tag for offset, tag in self.stored.get("tags", ())}

    def labels(self, node: int) -> tuple[str, ...]:
        return tuple(self.stored["labels"][node]) if self.is_labelled else ()

    def label(self, node: int) -> str:
        """The outermost category, or for a model that has none the code in hexadecimal."""
        if self.is_labelled:
            return next(iter(self.stored["labels"][node]), "")
        code = self.stored["codes"][node]
        return "" if code == NO_CODE else f"{code:0{self._digits}X}"

    def subtree(self, node: int) -> range:
        return range(node, bisect_right(self.starts, self.ends[node] - 1))

    def covering(self, start: int, end: int) -> Iterator[int]:
        """The nodes that cover some characters, smallest first."""
        node = bisect_right(self.starts, start) - 1
        while node >= 0:
            if self.ends[node] >= end:
                yield node
            node = self.parents[node]


# What was last read from each Doc, so that a look-up need not scan all its sentences.
_read: WeakKeyDictionary[Doc, dict[str, tuple[int, list[Record]]]] = WeakKeyDictionary()


def write_records(doc: Doc, prefix: str, parses: Iterable[Parse], bits: int) -> None:
    for key in _keys(doc, prefix):
        del user_data(doc)[key]
    _read.pop(doc, None)
    text = doc.text
    for parse in parses:
        checksum = _checksum(text[parse.start : parse.end])
        record: dict[str, Any] = {
            "format": 1,
            "checksum": checksum,
            "bits": bits,
            "starts": (parse.starts - parse.start).tolist(),
            "ends": (parse.ends - parse.start).tolist(),
            "codes": parse.codes.tolist(),
            "probabilities": parse.probabilities.tolist(),
            "labels": None,
        }
        if parse.labels is not None and parse.tags is not None:
            tags = [[offset - parse.start, tag] for offset, tag in parse.tags.items()]
            record |= {"format": 2, "labels": [[*chain] for chain in parse.labels], "tags": tags}
        user_data(doc)["._.", f"{prefix}parserker:{checksum:08x}", parse.start, parse.end] = record


def read_records(doc: Doc, prefix: str) -> list[Record]:
    """The records that match the Doc's text, in order and not overlapping."""
    records: list[Record] = []
    text = doc.text
    for key in sorted(_keys(doc, prefix), key=lambda key: (key[2], -key[3])):
        stored, (start, end) = user_data(doc)[key], key[2:]
        if stored["format"] > FORMAT:
            raise ParserkerError(
                f"This Doc's trees are in format {stored['format']}, from a later release. "
                "Upgrade spacy-parserker."
            )
        free = records[-1].end if records else 0
        if free <= start and end <= len(text) and stored["checksum"] == _checksum(text[start:end]):
            records.append(Record(key, stored))
    _read.setdefault(doc, {})[prefix] = len(doc.user_data), records
    return records


def record_at(doc: Doc, prefix: str, offset: int) -> Record | None:
    """The record of the sentence that holds a character."""
    size, records = _read.get(doc, {}).get(prefix, (-1, []))
    record = _search(records, offset)
    if record and user_data(doc).get(record.key) is record.stored:
        return record
    if not record and size == len(doc.user_data):
        return None
    return _search(read_records(doc, prefix), offset)


def user_data(doc: Doc) -> dict[Any, Any]:
    """spaCy declares the keys to be strings, but those of extensions are tuples."""
    return doc.user_data


def _search(records: list[Record], offset: int) -> Record | None:
    index = bisect_right(records, offset, key=lambda record: record.start) - 1
    return records[index] if index >= 0 and offset < records[index].end else None


def _keys(doc: Doc, prefix: str) -> list[Key]:
    name = f"{prefix}parserker:"
    keys = (key for key in user_data(doc) if isinstance(key, tuple) and len(key) == 4)
    return [key for key in keys if key[0] == "._." and key[1].startswith(name)]


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode())
