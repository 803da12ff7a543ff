"""Reading the input into the store, a little at a time, and again whenever it has changed.

A sentence is known by a hash of what the input says of it, so the work on it follows it wherever
it moves. Nothing that a person has touched is ever dropped.
"""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, replace
from pathlib import Path

from spacy.language import Language

from ..documents.reading import Reading, check_file, find_format, read_documents
from ..errors import ParserkerError
from ..files import STDIN, list_files
from .entries import Entry
from .store import Store
from .texts import cut_sentences, make_entries
from .turns import take_some

SMALL = 500_000  # Bytes.


class Input:
    """A file or a folder. It is only ever read."""

    def __init__(self, path: Path, reading: Reading) -> None:
        self.path, self.reading = path, replace(reading, keep_trees=True)
        if path == STDIN or path.is_fifo():
            raise ParserkerError("The work is kept beside the input. Save it, and name the file.")
        self.files = list_files([path], reading.encoding)
        if not self.files:
            raise ParserkerError(f"There are no files of text in {path}. Check the path.")
        if path.is_file():  # What is quick to find wrong is told before a page opens.
            (check_file if path.stat().st_size < SMALL else find_format)(path, self.reading)

    def read_into(
        self, store: Store, lang: str, nlp: Language, complain: Callable[[Exception], None]
    ) -> Iterator[None]:
        """Each step takes a turn's time. What was read before, and is the same, is passed over."""
        whole = hashlib.sha256(json.dumps([asdict(self.reading), lang]).encode())
        for file in self.files:
            with file.open("rb") as data:
                whole.update(hashlib.file_digest(data, "sha256").digest())
        if store.read_setting("input") == whole.hexdigest():
            return
        reading_pass = (store.read_setting("pass") or 0) + 1
        with store.transaction():
            store.write_setting("pass", reading_pass)
            store.write_setting("input", None)
        errors: list[Exception] = []
        entries = _number(self._read_entries(lang, nlp, errors))
        while batch := [*take_some(entries)]:
            with store.transaction():
                for entry in batch:
                    _place(store, entry, reading_pass)
            yield
        for error in errors:
            complain(error)
        with store.transaction():
            untouched = "id NOT IN (SELECT sentence FROM history)"
            store.run(f"DELETE FROM sentences WHERE pass < ? AND {untouched}", reading_pass)
            store.write_setting("ended pass", reading_pass)
            store.write_setting("input", None if errors else whole.hexdigest())

    def _read_entries(self, lang: str, nlp: Language, errors: list[Exception]) -> Iterator[Entry]:
        """An error ends a file, and the next is read. A bad record costs only itself."""
        for file in self.files:
            try:
                for document in read_documents(file, self.reading, errors.append):
                    for part in cut_sentences(nlp, document._replace(file=str(file)), self.reading):
                        yield from make_entries(part, lang)
            except (ParserkerError, OSError) as error:
                errors.append(error)


def _number(entries: Iterable[Entry]) -> Iterator[Entry]:
    """Each with its place and its hash. Copies of one sentence are told apart by counting."""
    copies: Counter[str] = Counter()
    for number, entry in enumerate(entries, 1):
        tree = entry.tree
        content = json.dumps([tree.tokens, tree.tags, [x[:4] for x in tree.phrases], entry.lang])
        digest = hashlib.sha256(content.encode()).hexdigest()[:24]
        copies[digest] += 1
        yield replace(entry, number=number, source=f"{digest}-{copies[digest]}")


def _place(store: Store, entry: Entry, reading_pass: int) -> None:
    if store.run("SELECT id FROM sentences WHERE source = ?", entry.source):
        moving = "UPDATE sentences SET number = ?, pass = ? WHERE source = ?"
        store.run(moving, entry.number, reading_pass, entry.source)
    else:
        store.insert(entry, reading_pass)
