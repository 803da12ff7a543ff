"""How trees are stored on a Doc: one record of plain values a sentence.

Only such values, under a span's key, survive ``Doc.from_docs`` and ``Span.as_doc``.
Those two also copy keys that no longer fit the text, so a record holds a checksum of
its sentence. The checksum is in the key too, or a stale record could replace a good one.
"""

import zlib
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

from spacy.tokens import Doc

from ..errors import ParserkerError
from ..trees.arcs import Arcs, Role
from ..trees.punctuation import is_word
from ..trees.tree import Bounds, find_parents, spell_code

FORMAT = 4  # Format 1 has no labels or tags, 2 no function tags, and 3 no arcs.
NO_CODE = -1
Key = tuple[str, str, int, int]


@dataclass(eq=False)
class Record:
    """The stored values of the sentence from the character ``start`` to ``end``.

    They are columns, with a row for each constituent, in pre-order. They count characters from
    the sentence's start, so that they outlast changes to its tokens. The methods count the Doc's.
    The tags and the arcs are over the tokens that were parsed, which start at the "offsets".
    """

    start: int
    end: int
    values: dict[str, Any]

    @cached_property
    def bounds(self) -> list[Bounds]:
        pairs = zip(self.values["starts"], self.values["ends"], strict=True)
        return [(self.start + start, self.start + end) for start, end in pairs]

    @cached_property
    def rows(self) -> dict[Bounds, int]:
        return {bounds: row for row, bounds in enumerate(self.bounds)}

    @cached_property
    def tags(self) -> dict[int, str]:
        """A labelled tree's parts of speech, by where each token starts."""
        pairs = self.values.get("tags", ())
        if pairs and self.values["format"] > 3:
            pairs = zip(self.values["offsets"], pairs, strict=True)
        return {self.start + offset: tag for offset, tag in pairs}

    @cached_property
    def offsets(self) -> list[int]:
        """Where each token of ``arcs`` starts."""
        return [self.start + offset for offset in self.values.get("offsets", ())]

    @cached_property
    def arcs(self) -> Arcs | None:
        """The sentence's dependencies, over the tokens that it had when they were stored."""
        if not (stored := self.values.get("arcs")):
            return None
        heads, relations, pos, traits = map(tuple, stored[:4])
        roles = None if stored[4] is None else tuple(map(Role._make, stored[4]))
        return Arcs(heads, relations, pos, traits, roles, frozenset(stored[5]))

    @property
    def is_labelled(self) -> bool:
        return self.values["labels"] is not None

    def categories(self, row: int) -> tuple[str, ...]:
        return tuple(self.values["labels"][row]) if self.is_labelled else ()

    def functions(self, row: int) -> list[tuple[str, ...]]:
        """The function tags of each of a row's categories. It may be empty if none has any."""
        return [*map(tuple, self.values["functions"][row])] if self.values.get("functions") else []

    def code(self, row: int) -> int | None:
        return None if (code := self.values["codes"][row]) == NO_CODE else code

    def label(self, row: int) -> str:
        """A row's outermost category, or for a model that has none its code in hexadecimal."""
        if self.is_labelled:
            return next(iter(self.values["labels"][row]), "")
        return spell_code(self.code(row), self.values["bits"])

    def find_word(self, text: str, start: int) -> int | None:
        """A token's row. A sentence's only word has the smallest, punctuation and all."""
        row = self.rows.get((start, start + len(text)))
        return len(self.bounds) - 1 if row is None and self._has_one_leaf and is_word(text) else row

    def list_under(self, row: int) -> range:
        """A row, and all the rows under it."""
        return range(row, bisect_right(self.values["starts"], self.values["ends"][row] - 1))

    def list_covering(self, start: int, end: int) -> Iterator[int]:
        """The rows that cover some characters, smallest first."""
        row = bisect_right(self.values["starts"], start - self.start) - 1
        while row >= 0:
            if self.bounds[row][1] >= end:
                yield row
            row = self._parents[row]

    @cached_property
    def _parents(self) -> list[int]:
        return find_parents(self.values["starts"], self.values["ends"])

    @cached_property
    def _has_one_leaf(self) -> bool:
        return bool(self.bounds) and max(self.values["starts"]) < min(self.values["ends"])

    def make_key(self, prefix: str) -> Key:
        return "._.", f"{prefix}parserker:{self.values['checksum']:08x}", self.start, self.end


# What was last read from each Doc, so that a look-up need not scan all its sentences.
_read: WeakKeyDictionary[Doc, dict[str, tuple[int, list[Record]]]] = WeakKeyDictionary()


def write_records(doc: Doc, prefix: str, records: Iterable[Record]) -> None:
    """Store records on a Doc, in place of any that it had under this prefix."""
    for key in _list_keys(doc, prefix):
        del user_data(doc)[key]
    _read.pop(doc, None)
    user_data(doc).update((record.make_key(prefix), record.values) for record in records)


def read_records(doc: Doc, prefix: str) -> list[Record]:
    """The stored records that match the Doc's text, in order and not overlapping."""
    found: list[Record] = []
    text = doc.text
    for key in sorted(_list_keys(doc, prefix), key=lambda key: (key[2], -key[3])):
        values, (start, end) = user_data(doc)[key], key[2:]
        if values["format"] > FORMAT:
            raise ParserkerError(
                f"This Doc's trees are in format {values['format']}, from a later release. "
                "Upgrade spacy-parserker."
            )
        fits = (found[-1].end if found else 0) <= start and end <= len(text)
        if fits and values["checksum"] == make_checksum(text[start:end]):
            found.append(Record(start, end, values))
    _read.setdefault(doc, {})[prefix] = len(doc.user_data), found
    return found


def find_record(doc: Doc, prefix: str, offset: int) -> Record | None:
    """The record of the sentence that holds a character."""
    size, known = _read.get(doc, {}).get(prefix, (-1, []))
    found = _search(known, offset)
    if found and user_data(doc).get(found.make_key(prefix)) is found.values:
        return found
    return (
        _search(read_records(doc, prefix), offset) if found or size != len(doc.user_data) else None
    )


def list_prefixes(doc: Doc) -> list[str]:
    """The prefixes under which a Doc has records."""
    parts = (key[1].rpartition("parserker:") for key in _list_extension_keys(doc))
    return sorted({prefix for prefix, found, _ in parts if found})


def user_data(doc: Doc) -> dict[Any, Any]:
    """``doc.user_data`` with its true type: the keys of extensions are tuples."""
    return doc.user_data


def make_checksum(text: str) -> int:
    return zlib.crc32(text.encode())


def _search(records: list[Record], offset: int) -> Record | None:
    index = bisect_right(records, offset, key=lambda record: record.start) - 1
    return records[index] if index >= 0 and offset < records[index].end else None


def _list_keys(doc: Doc, prefix: str) -> list[Key]:
    return [key for key in _list_extension_keys(doc) if key[1].startswith(f"{prefix}parserker:")]


def _list_extension_keys(doc: Doc) -> Iterator[Key]:
    return (x for x in user_data(doc) if isinstance(x, tuple) and len(x) == 4 and x[0] == "._.")
