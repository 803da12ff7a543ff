"""Tokens to word pieces, and pieces to windows that an encoder can take."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from tokenizers import Tokenizer

from ..trees.spelling import plain

SPECIAL = ("cls", "sep", "pad", "unk", "mask")
_REMEMBERED = 200_000


class Window(NamedTuple):
    """One input sequence. ``owners`` says which token each piece counts towards, or -1."""

    ids: np.ndarray
    owners: np.ndarray


class Pieces:
    """Splits each token as a word of its own, after a space, and always as ordinary text.

    special: the id of each of ``SPECIAL``.
    limit: the most pieces in a window, the two that frame it included.
    """

    def __init__(self, tokenizer: str, special: Mapping[str, int], limit: int) -> None:
        self.json, self.special, self.limit = tokenizer, dict(special), limit
        try:
            self._tokenizer = Tokenizer.from_str(tokenizer)
        except Exception as error:  # The library raises no narrower type.
            raise ValueError(f"its tokenizer is unreadable: {error}") from error
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True
        self._known: dict[str, list[int]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Pieces, (self.json, self.special, self.limit)

    @property
    def lowers_case(self) -> bool | None:
        """Whether a tokenizer of BERT's kind lowers the case. None for any other kind."""
        return getattr(self._tokenizer.normalizer, "lowercase", None)

    def find_id(self, piece: str) -> int | None:
        return self._tokenizer.token_to_id(piece)

    def split(self, token: str) -> list[int]:
        """A token's piece ids. There is at least one, even if the tokenizer drops it."""
        ids = self._known.get(token)
        if ids is None:
            found = self._tokenizer.encode(" " + plain(token), add_special_tokens=False).ids
            unknown = self.special["unk"]
            ids = [unknown if i in self.special.values() else i for i in found] or [unknown]
            if len(self._known) < _REMEMBERED:
                self._known[token] = ids
        return ids

    def windows(
        self, sentences: Sequence[Sequence[str]], masked: np.ndarray | None = None
    ) -> Iterator[Window]:
        """The sentences' windows. ``masked`` has a flag for each token of them all."""
        first = 0
        for sentence in sentences:
            pieces = [self.split(token) for token in sentence]
            ids = np.array([i for token in pieces for i in token], dtype=np.int64)
            owners = np.arange(first, first + len(pieces)).repeat([len(p) for p in pieces])
            if masked is not None:
                ids[masked[owners]] = self.special["mask"]
            yield from self._cut(ids, owners)
            first += len(pieces)

    def _cut(self, ids: np.ndarray, owners: np.ndarray) -> Iterator[Window]:
        """One sentence's windows. They overlap for context, and each piece counts in one."""
        room = self.limit - 2
        margin = room // 8
        done = 0
        while done < len(ids):
            start = max(done - margin, 0)
            end = min(start + room, len(ids))
            until = end if end == len(ids) else end - margin
            counted = np.full(end - start + 2, -1)
            counted[done - start + 1 : until - start + 1] = owners[done:until]
            framed = np.concatenate(([self.special["cls"]], ids[start:end], [self.special["sep"]]))
            yield Window(framed, counted)
            done = until
