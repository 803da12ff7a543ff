"""The prose of a marked-up document, and where each part of it lies in the source."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from operator import itemgetter

Places = Sequence[Sequence[int]]  # Pairs: an offset in the prose, and the same in the source.
_RANKS = {f"h{rank}": rank for rank in range(1, 7)}


@dataclass
class Markup:
    """A document of Markdown or HTML. All offsets but those of ``places`` are in its source.

    prose: what is to be parsed, with a blank line between two blocks.
    leads: for a word that has opening markup just before it, where that markup starts.
    seams: where markup starts that is outside every sentence.
    unbroken: the bounds of tags, links and the like.
    code: the bounds of code and other text that is not prose.
    headings: where each starts, and its text after those of the headings above it.
    sections: where each run of headings starts, and where its first word or code does.
    """

    source: str
    prose: str = ""
    places: list[tuple[int, int]] = field(default_factory=list)
    leads: dict[int, int] = field(default_factory=dict)
    seams: list[int] = field(default_factory=list)
    unbroken: list[tuple[int, int]] = field(default_factory=list)
    code: list[tuple[int, int]] = field(default_factory=list)
    headings: list[tuple[int, list[str]]] = field(default_factory=list)
    sections: dict[int, int] = field(default_factory=dict)

    def find_places(self, start: int, end: int) -> Places:
        """Those of the places that are needed to locate a stretch of the prose."""
        first, last = (bisect_right(self.places, i, key=itemgetter(0)) for i in (start, end))
        return self.places[max(first - 1, 0) : last]


def locate(places: Places, offset: int) -> int:
    """Where a character of the prose is in the source. With no places, the two are the same."""
    if not places:
        return offset
    in_prose, in_source = places[bisect_right(places, offset, key=itemgetter(0)) - 1]
    return in_source + offset - in_prose


class MarkupBuilder:
    """Is told of a document's parts in their order, each with its offset in the source.

    by_line: keep the source's line ends in the prose, and put just one between two blocks.
    """

    def __init__(self, source: str, by_line: bool) -> None:
        self.markup, self._by_line = Markup(source), by_line
        self._parts: list[str] = []
        self._length = 0
        self._first_part = 0  # The first of the parts that are in the current block.
        self._gap = ""  # The white space that is due before the next word.
        self._lead: int | None = None
        self._heading: tuple[int, int] | None = None  # The rank and start of an open heading.
        self._path: dict[int, str] = {}  # The heading of each rank that is in force.
        self._bare_section: int | None = None  # The start of headings with nothing under them yet.

    def add_text(self, text: str, at: int) -> None:
        for found in re.finditer(r"(\s+)|\S+", text):
            if not found[1]:
                self._add_word(found[0], at + found.start())
            elif self._by_line and "\n" in found[1]:
                self._gap = "\n"
            else:
                self._gap = self._gap or " "

    def add_line_end(self) -> None:
        self._gap = "\n" if self._by_line or "\n" not in self._gap else "\n\n"

    def add_content(self, at: int) -> None:
        """Note a word, a picture or code, which the headings before it should stay with."""
        if self._bare_section is not None and not self._heading:
            self.markup.sections[self._bare_section], self._bare_section = at, None

    def add_seam(self, at: int) -> None:
        if self._first_part == len(self._parts):
            self.markup.seams.append(at)

    def open(self, at: int) -> None:
        """Note markup that goes with the next word."""
        self._lead = at if self._lead is None else self._lead

    def close(self) -> None:
        """Note markup that goes with what came before it."""
        self._lead = None

    def open_block(self, tag: str, at: int) -> None:
        """Start a paragraph, an item, a cell or the like. ``tag`` is its name in HTML."""
        self._end_block()
        self.add_seam(at)
        self.open(at)
        if tag in _RANKS:
            self._heading = _RANKS[tag], self._lead or 0

    def close_block(self, tag: str) -> None:
        self._end_block()
        self.close()
        if tag in _RANKS:
            self._heading = None

    def finish(self) -> Markup:
        self.close_block("h1")
        self.add_content(len(self.markup.source))
        self.markup.prose = "".join(self._parts)
        return self.markup

    def _end_block(self) -> None:
        if self._heading and (words := "".join(self._parts[self._first_part :]).split()):
            (rank, start), self._heading = self._heading, None
            self._path = {k: v for k, v in self._path.items() if k < rank} | {rank: " ".join(words)}
            self.markup.headings.append((start, [*self._path.values()]))
            if self._bare_section is None:
                self._bare_section = start
        self._gap, self._first_part = "\n" if self._by_line else "\n\n", len(self._parts)

    def _add_word(self, word: str, at: int) -> None:
        gap, places = self._gap if self._parts else "", self.markup.places
        if not places or places[-1][1] - places[-1][0] != at - self._length - len(gap):
            places.append((self._length + len(gap), at))
        if self._lead is not None:
            self.markup.leads[at] = self._lead
        self.add_content(at)
        self._parts.append(gap + word)
        self._length, self._gap, self._lead = self._length + len(gap + word), "", None
