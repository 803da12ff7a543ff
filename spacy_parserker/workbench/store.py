"""The SQLite file that holds a workbench's sentences. Each change is one transaction."""

import json
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from ..errors import ParserkerError, first_line
from .entries import PASTED, Entry, dump_state, load_state
from .refusals import Conflict, Missing, Unavailable

FORMAT = 1
APPLICATION = int.from_bytes(b"Prsk")
Order = Literal["doubt", "text"]
Show = Literal["all", "unchecked", "checked"]

# A sentence's ``state`` is its JSON. The columns before it are for sorting and for its place.
# ``pass`` is the last reading of the input that had it. ``history`` is described in its module.
_TABLES = f"""
BEGIN;
PRAGMA application_id = {APPLICATION};
PRAGMA user_version = {FORMAT};
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT);
CREATE TABLE sentences (
    id INTEGER PRIMARY KEY AUTOINCREMENT, revision INTEGER, source TEXT, number INTEGER,
    letters INTEGER, pass INTEGER, lang TEXT, is_waiting INTEGER, is_checked INTEGER,
    is_gone INTEGER, doubt REAL, state TEXT
);
CREATE TABLE history (change INTEGER, sentence INTEGER, action TEXT, is_undone INTEGER, state TEXT);
CREATE INDEX by_doubt ON sentences (is_gone, is_checked, doubt DESC, number, letters);
CREATE INDEX by_place ON sentences (is_gone, number, letters, is_checked);
CREATE INDEX by_source ON sentences (source);
CREATE INDEX by_waiting ON sentences (lang, number) WHERE is_waiting;
CREATE INDEX by_sentence ON history (sentence, change);
CREATE INDEX by_change ON history (change);
COMMIT;
"""
_PLACE = "id", "revision", "source", "number", "letters", "is_waiting", "is_orphan"
_ORPHAN = "coalesce(pass < (SELECT value + 0 FROM settings WHERE name = 'ended pass'), 0)"
_SELECT = f"SELECT state, {', '.join(_PLACE[:-1])}, {_ORPHAN} FROM sentences"
_ORDERS = {"doubt": "is_checked, doubt DESC, number, letters", "text": "number, letters"}
_SHOWN = {"all": "", "unchecked": "AND is_checked = 0", "checked": "AND is_checked = 1"}


class Store:
    """Threads take turns in it."""

    def __init__(self, path: Path) -> None:
        self.path, self._lock, self._depth = path, threading.RLock(), 0
        self._database = sqlite3.connect(path, check_same_thread=False)
        try:
            self._prepare()
        except BaseException:
            self.close()
            raise

    def _prepare(self) -> None:
        try:
            if not self._database.execute("SELECT * FROM sqlite_master").fetchall():
                self._database.executescript(_TABLES)
            [(application, version)] = self._database.execute(
                "SELECT * FROM pragma_application_id, pragma_user_version"
            )
        except sqlite3.DatabaseError as error:
            raise ParserkerError(
                f"{self.path} cannot be opened: {first_line(error)}. Put a copy of it back, or "
                "move it away to start afresh."
            ) from None
        if application != APPLICATION:
            raise ParserkerError(f"{self.path} is not a workbench's file. Move it away.")
        if version > FORMAT:
            raise ParserkerError(
                f"{self.path} is in format {version}, from a later release. "
                "Upgrade spacy-parserker."
            )

    def close(self) -> None:
        with self._lock:
            self._database.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All that is run inside is saved, or none of it. An inner one is part of the outer."""
        with self._lock:
            self._depth += 1
            try:
                if self._depth > 1:
                    yield
                else:
                    with self._database:
                        yield
            except sqlite3.DatabaseError as error:
                raise Unavailable(
                    f"Nothing was saved, as {self.path.name} cannot be used: {first_line(error)}. "
                    "Check its disk, and try again."
                ) from error
            finally:
                self._depth -= 1

    def run(self, statement: str, *values: object) -> list[Any]:
        with self.transaction():
            return self._database.execute(statement, values).fetchall()

    def read_setting(self, name: str) -> Any:
        rows = self.run("SELECT value FROM settings WHERE name = ?", name)
        return json.loads(rows[0][0]) if rows else None

    def write_setting(self, name: str, value: object) -> None:
        self.run("REPLACE INTO settings VALUES (?, ?)", name, json.dumps(value))

    def select(self, condition: str, *values: object) -> list[Entry]:
        """The entries that meet an SQL condition."""
        rows = self.run(f"{_SELECT} {condition}", *values)
        return [load_state(state, **dict(zip(_PLACE, row, strict=True))) for state, *row in rows]

    def get(self, id: int, revision: int | None = None) -> Entry:
        """A sentence, which must still be at the ``revision`` if one is given."""
        if not (found := self.select("WHERE id = ?", id)):
            raise Missing(f"There is no sentence {id}. Choose one from the list.")
        if revision not in (None, found[0].revision):
            raise Conflict(
                "This sentence was changed meanwhile, in another tab or by the parser, so your "
                "last change was not made. Look at it, and make that again."
            )
        return found[0]

    def find_next(self, entry: Entry) -> Entry | None:
        """The sentence that follows one in the text."""
        after = "WHERE is_gone = 0 AND (number, letters) > (?, ?) ORDER BY number, letters LIMIT 1"
        return next(iter(self.select(after, entry.number, entry.letters)), None)

    def list_page(self, order: Order, show: Show, start: int, size: int) -> list[Entry]:
        chosen = f"WHERE is_gone = 0 {_SHOWN[show]} ORDER BY {_ORDERS[order]} LIMIT ? OFFSET ?"
        return self.select(chosen, size, start)

    def list_all(self, show: Show) -> Iterator[Entry]:
        """The sentences in the text's order. Other threads have the file between pages."""
        after = f"WHERE is_gone = 0 {_SHOWN[show]} AND (number, letters, id) > (?, ?, ?)"
        place = 0, 0, 0
        while page := self.select(f"{after} ORDER BY number, letters, id LIMIT 200", *place):
            yield from page
            place = page[-1].number, page[-1].letters, page[-1].id

    def count(self, show: Show = "all") -> int:
        return int(
            self.run(f"SELECT count(*) FROM sentences WHERE is_gone = 0 {_SHOWN[show]}")[0][0]
        )

    def count_waiting(self) -> int:
        return int(self.run("SELECT count(*) FROM sentences WHERE is_waiting")[0][0])

    def count_orphans(self) -> int:
        return int(
            self.run(f"SELECT count(*) FROM sentences WHERE NOT is_gone AND {_ORPHAN}")[0][0]
        )

    def find_worked_language(self) -> str | None:
        """That of the input's sentence which a person last changed."""
        rows = self.run(
            "SELECT lang FROM history JOIN sentences ON id = sentence WHERE source != '' "
            "ORDER BY change DESC LIMIT 1"
        )
        return rows[0][0] if rows else None

    def list_waiting_languages(self) -> list[str]:
        return [
            lang for (lang,) in self.run("SELECT DISTINCT lang FROM sentences WHERE is_waiting")
        ]

    def list_waiting(self, lang: str, size: int) -> list[Entry]:
        """Pasted sentences come before those of the input."""
        waiting = "WHERE is_waiting AND lang = ? AND number > ? ORDER BY number LIMIT ?"
        return self.select(waiting, lang, PASTED, size) or self.select(waiting, lang, 0, size)

    def mark_waiting(self, lang: str) -> None:
        """Have the model see each unchecked sentence of a language again."""
        unchecked = "lang = ? AND NOT is_checked AND NOT is_gone"
        self.run(f"UPDATE sentences SET is_waiting = 1 WHERE {unchecked}", lang)

    def insert(self, entry: Entry, reading_pass: int | None = None) -> Entry:
        """Add a sentence. It is given back with its id."""
        place = entry.revision, entry.source, entry.number, entry.letters, reading_pass
        with self.transaction():
            marks = ", ".join("?" * 11)
            self.run(f"INSERT INTO sentences VALUES (NULL, {marks})", *place, *_columns(entry))
            return replace(entry, id=self.run("SELECT last_insert_rowid()")[0][0])

    def append(self, entries: Sequence[Entry]) -> list[Entry]:
        """Add pasted sentences after all the others."""
        with self.transaction():
            last = "SELECT max(number) FROM sentences WHERE is_gone = ?"
            first = 1 + max(PASTED, *(self.run(last, gone)[0][0] or 0 for gone in (0, 1)))
            return [self.insert(replace(x, number=n)) for n, x in enumerate(entries, first)]

    def update(self, entry: Entry) -> None:
        names = "revision, lang, is_waiting, is_checked, is_gone, doubt, state"
        statement = f"UPDATE sentences SET ({names}) = (?, ?, ?, ?, ?, ?, ?) WHERE id = ?"
        self.run(statement, entry.revision, *_columns(entry), entry.id)

    def save_parses(self, entries: Iterable[Entry]) -> None:
        """Save what the model made of some sentences, but for any that a person has changed."""
        with self.transaction():
            for new in entries:
                for old in self.select("WHERE id = ? AND revision = ?", new.id, new.revision):
                    self.update(replace(new, revision=new.revision + (_look(old) != _look(new))))


def _columns(entry: Entry) -> tuple[object, ...]:
    is_waiting = entry.is_waiting and not entry.is_checked and not entry.is_gone
    return entry.lang, is_waiting, entry.is_checked, entry.is_gone, entry.doubt, dump_state(entry)


def _look(entry: Entry) -> object:
    """What a person's edit relies on. Probabilities and arcs are no part of it."""
    return entry.tree.tags, [phrase[:4] for phrase in entry.tree.phrases]
