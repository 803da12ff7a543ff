"""Results that are slow to work out, kept under a hash of all that went into them."""

import sqlite3
from collections.abc import Callable, Mapping
from contextlib import closing
from pathlib import Path
from typing import TypeVar

from .errors import ParserkerError
from .weight_files import digest as digest

T = TypeVar("T")


class Cache:
    """A store of results: an SQLite file that runs may share, or with no ``path`` memory."""

    def __init__(self, path: str | None) -> None:
        self.path = path
        self._memory: dict[bytes, bytes] = {}

    def get(
        self, wanted: Mapping[bytes, T], make: Callable[[list[T]], list[bytes]]
    ) -> dict[bytes, bytes]:
        """The entry for each key. ``make`` is given the inputs of those that are missing."""

        def make_missing(found: Mapping[bytes, bytes]) -> dict[bytes, bytes]:
            keys = [key for key in wanted if key not in found]
            return dict(zip(keys, make([wanted[key] for key in keys]), strict=True)) if keys else {}

        if self.path is None:
            self._memory |= make_missing(self._memory)
            return self._memory
        Path(self.path).parent.mkdir(parents=True, exist_ok=True)
        try:
            with closing(sqlite3.connect(self.path, timeout=60)) as store, store:
                store.execute("CREATE TABLE IF NOT EXISTS views (key BLOB PRIMARY KEY, data BLOB)")
                query = "SELECT key, data FROM views WHERE key = ?"
                found = dict(row for key in wanted for row in store.execute(query, [key]))
                new = make_missing(found)
                store.executemany("INSERT OR REPLACE INTO views VALUES (?, ?)", new.items())
        except sqlite3.Error as error:
            raise ParserkerError(
                f"Cannot use the cache {self.path}: {error}. Free some disk space, or delete "
                "the file, and it will be made again."
            ) from error
        return found | new
