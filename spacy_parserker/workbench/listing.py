"""The list of sentences, a page at a time, and the search for a pattern in it."""

import time
from collections.abc import Sequence
from itertools import groupby

from pydantic import BaseModel, Field

from ..patterns import Pattern
from ..trees.tree import Bounds, Tree
from .entries import Entry
from .store import Order, Show, Store

SEARCH_SECONDS = 0.25  # A search then gives what it has, and the next request goes on from there.
LEAD, SHOWN = 5, 60  # A row has so many tokens before its first match, and so many in all.


class Row(BaseModel):
    id: int
    name: str
    parts: list[tuple[str, bool]] = Field(description="Its text, and whether each part matches.")
    doubt: float = Field(description="How many of its phrases are expected to be wrong.")
    is_waiting: bool
    is_corrected: bool
    is_checked: bool
    is_orphan: bool = Field(description="The input has changed, and no longer has it.")


class Page(BaseModel):
    rows: list[Row]
    next: int | None = Field(description="The `start` from which to go on, if any is left.")
    total: int = Field(description="How many sentences there are to list or to search.")


def list_page(store: Store, order: Order, show: Show, start: int, size: int) -> Page:
    rows, total = [*map(make_row, store.list_page(order, show, start, size))], store.count(show)
    return Page(rows=rows, next=start + size if start + size < total else None, total=total)


def search(store: Store, pattern: Pattern, show: Show, start: int, size: int) -> Page:
    """The next sentences that match. They come in the text's order, which parsing never alters."""
    rows: list[Row] = []
    end, total, at = time.monotonic() + SEARCH_SECONDS, store.count(show), start
    while entries := store.list_page("text", show, at, 100):
        if not at:
            _check_pattern(pattern, [entry.tree for entry in entries if entry.has_tree])
        for entry in entries:
            at += 1
            can_match = entry.tree.arcs if pattern.attributes else entry.has_tree
            if can_match and (matches := pattern.find(entry.tree)):
                rows.append(make_row(entry, matches))
            if at < total and (len(rows) == size or time.monotonic() > end):
                return Page(rows=rows, next=at, total=total)
    return Page(rows=rows, next=None, total=total)


def make_row(entry: Entry, matches: Sequence[Bounds] = ()) -> Row:
    tree, marked = entry.tree, {i for start, end in matches for i in range(start, end)}
    first = max(min(marked, default=0) - LEAD, 0)
    pieces = [("… ", False)] if first else []
    for i, token in [*enumerate(tree.tokens)][first : first + SHOWN]:
        space = tree.spaces[i] if tree.spaces else " " * (i + 1 < len(tree.tokens))
        pieces += (token, i in marked), (space, i in marked and i + 1 in marked)
    runs = groupby((piece for piece in pieces if piece[0]), key=lambda piece: piece[1])
    return Row(
        id=entry.id,
        name=entry.name,
        parts=[("".join(text for text, _ in run), is_match) for is_match, run in runs],
        doubt=round(entry.doubt, 2),
        is_waiting=entry.is_waiting,
        is_corrected=bool(entry.said),
        is_checked=entry.is_checked,
        is_orphan=entry.is_orphan,
    )


def _check_pattern(pattern: Pattern, trees: Sequence[Tree]) -> None:
    """Refuse a pattern that needs what none of these trees has."""
    if trees:
        pattern.check(any(x.is_labelled for x in trees), any(x.has_functions for x in trees))
        if pattern.attributes and not any(x.arcs for x in trees):
            pattern.find(trees[0])  # Its error names what is missing.
