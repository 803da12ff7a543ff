"""The encoder's vectors of recent sentences, so that a correction need not run it again."""

from collections import OrderedDict
from collections.abc import Hashable, Sequence
from typing import Any

from torch import Tensor

from .sentence import Sentence

MOST_TOKENS = 4000  # 12 MB, at a width of 768.
SHORT_TEXT = 1000  # In tokens.


class RecentVectors:
    """Those of the sentences that were last corrected, and of the last text parsed, if it is short.

    ``source`` tells one encoder and precision from another. The model's lock guards all this.
    """

    def __init__(self) -> None:
        self._kept: OrderedDict[Hashable, Tensor] = OrderedDict()
        self._last: tuple[Hashable, list[list[str]], Tensor] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return RecentVectors, ()

    def note_parsed(self, source: Hashable, sentences: Sequence[Sentence], rows: Tensor) -> None:
        """Hold on to a batch's [tokens, width]. Nothing is copied."""
        is_short = len(rows) <= SHORT_TEXT
        self._last = (source, [x.tokens for x in sentences], rows) if is_short else None

    def find(self, source: Hashable, tokens: list[str]) -> Tensor | None:
        if (key := (source, *tokens)) in self._kept:
            return self._kept[key]
        if self._last and self._last[0] == source and tokens in (parsed := self._last[1]):
            first = sum(map(len, parsed[: parsed.index(tokens)]))
            return self._last[2][first : first + len(tokens)].clone()
        return None

    def keep(self, source: Hashable, tokens: list[str], rows: Tensor) -> None:
        """Make these the newest, and forget the oldest that there is no room for."""
        self._kept[source, *tokens] = rows
        self._kept.move_to_end((source, *tokens))
        total = sum(map(len, self._kept.values()))
        while total > MOST_TOKENS:
            total -= len(self._kept.popitem(last=False)[1])
