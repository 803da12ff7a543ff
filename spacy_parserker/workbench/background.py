"""The thread that reads the input and parses what is waiting, whenever no one needs the time."""

import sys
import threading
from collections.abc import Iterator
from dataclasses import replace

from ..corpus.streaming import gather
from ..errors import Option, ParserkerError, first_line, spell
from ..render.text import escape_controls
from .entries import Entry
from .inputs import Input
from .parsers import Loaded
from .parsing import Parsing, review
from .refusals import Unavailable
from .store import Store
from .turns import SLICE_TOKENS

IDLE_SECONDS = 0.25
MOST_PROBLEMS = 20


class Background(threading.Thread):
    """``problems`` has a line for each thing that went wrong, for the page to show."""

    def __init__(self, store: Store, parsing: Parsing, source: Input | None) -> None:
        super().__init__(daemon=True)
        self._store, self._parsers, self._turns = store, parsing.parsers, parsing.turns
        self._reading = self._read(source) if source else None
        self.problems: list[str] = []
        self.wake = threading.Event()

    @property
    def is_reading(self) -> bool:
        return self._reading is not None

    def run(self) -> None:
        while not self._turns.is_closed:
            self.wake.clear()
            try:
                is_busy = self._read_some() | self._parse_some()
            except Exception as error:  # The thread must outlive a full disk, say.
                is_busy = False
                self._complain(error)
            if not is_busy:
                self.wake.wait(IDLE_SECONDS)

    def _read(self, source: Input) -> Iterator[bool]:
        """Each step says whether it could do anything."""
        lang = self._parsers.lang
        while True:
            try:
                nlp = self._parsers.find_tokenizer(lang)
                break
            except Unavailable:  # It is a pipeline's, and that has yet to load.
                yield False
        steps = source.read_into(self._store, lang, nlp, self._complain)
        while True:
            with self._turns.take():
                if next(steps, "ended"):
                    break
            yield True
        if orphans := self._store.count_orphans():
            self._note(
                f"{source.path.name} has changed. Of the sentences that you worked on, {orphans} "
                "are no longer in it. They are kept, and marked in the list."
            )

    def _read_some(self) -> bool:
        if not self._reading:
            return False
        self._turns.give_way()
        if (is_busy := next(self._reading, None)) is None:
            self._reading = None
        return bool(is_busy)

    def _parse_some(self) -> bool:
        for lang in self._store.list_waiting_languages():
            self._turns.give_way()
            with self._turns.take():
                if loaded := self._parsers.start(lang).loaded:
                    waiting = self._store.list_waiting(lang, 24)
                    batch = next(gather(waiting, lambda x: len(x.tree.tokens), SLICE_TOKENS), [])
                    self._store.save_parses(self.review(loaded, batch))
                    return True
        return False

    def review(self, loaded: Loaded, entries: list[Entry]) -> list[Entry]:
        """A sentence that the model refuses stays as it is, and holds up no other."""
        try:
            return review(loaded, entries)
        except Exception as error:
            if len(entries) > 1:
                return [x for entry in entries for x in self.review(loaded, [entry])]
            self._complain(error, f"Sentence {entries[0].name} was not parsed. ")
            return [replace(entries[0], is_waiting=False)]

    def _complain(self, error: Exception, lead: str = "") -> None:
        is_ours = isinstance(error, ParserkerError)
        self._note(lead + (spell(error, Option.as_flag) if is_ours else first_line(error)))

    def _note(self, problem: str) -> None:
        problem = escape_controls(problem)
        is_new = problem not in self.problems and len(self.problems) < MOST_PROBLEMS
        if is_new and not self._turns.is_closed:
            self.problems.append(problem)
            print(f"Warning: {problem}", file=sys.stderr, flush=True)
