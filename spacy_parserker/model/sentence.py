"""A sentence, as the encoder and the chart see it."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate

import numpy as np

from ..trees import punctuation
from ..trees.tree import Bounds


class Sentence:
    """The parser's input. Offsets count the characters of the document.

    text: the sentence, which begins at ``start_char``.
    tokens: the tokens' texts, less white space. The encoder gives each a vector.
    starts, ends: each token's offsets.
    words: the positions in ``tokens`` of those that the chart holds.
    brackets: the spans that must be nodes, from bounds in characters to bounds in words.
    """

    def __init__(
        self,
        text: str,
        start_char: int,
        tokens: Iterable[tuple[str, int]],
        brackets: Iterable[Bounds] = (),
    ) -> None:
        self.text, self.start_char, self.end_char = text, start_char, start_char + len(text)
        visible = [(token, at) for token, at in tokens if not token.isspace()]
        self.tokens = [token for token, _ in visible]
        self.starts = [at for _, at in visible]
        self.ends = [at + len(token) for token, at in visible]
        given = ((bounds, self.words_within(*bounds)) for bounds in brackets)
        self.brackets = {bounds: words for bounds, words in given if words[0] < words[1]}
        self.required = sorted(self.brackets.values())

    @staticmethod
    def from_tokens(tokens: Sequence[str]) -> "Sentence":
        """A sentence of these tokens, with a space between each two."""
        starts = accumulate((len(token) + 1 for token in tokens), initial=0)
        return Sentence(" ".join(tokens), 0, zip(tokens, starts, strict=False))

    def words_within(self, start: int, end: int) -> Bounds:
        """The words that start between two offsets."""
        return bisect_left(self._word_starts, start), bisect_left(self._word_starts, end)

    def characters_of(self, words: Bounds) -> Bounds:
        """The offsets of a span of words."""
        return self.starts[self.words[words[0]]], self.ends[self.words[words[1] - 1]]

    @cached_property
    def spaces(self) -> list[bool]:
        """For each token, whether white space follows it."""
        return [
            *(end < start for end, start in zip(self.ends, self.starts[1:], strict=False)),
            True,
        ]

    @cached_property
    def words(self) -> list[int]:
        return punctuation.find_words(self.tokens, self.spaces)

    @cached_property
    def word_array(self) -> np.ndarray:
        return np.array(self.words, int)

    @cached_property
    def _word_starts(self) -> list[int]:
        return [self.starts[i] for i in self.words]

    @cached_property
    def compounds(self) -> list[Bounds]:
        """The hyphenated words, less those that a bracket crosses, as in "New York-based"."""
        return [
            (a, b)
            for a, b in punctuation.find_compounds(self.tokens, self.spaces, self.words)
            if not any(a < start < b < end or start < a < end < b for start, end in self.required)
        ]

    @cached_property
    def pauses(self) -> list[int]:
        """The words that follow a comma or the like."""
        return punctuation.find_pauses(self.tokens, self.words)

    @cached_property
    def pairs(self) -> list[Bounds]:
        """The positions in ``tokens`` of matching quotes and brackets."""
        return punctuation.find_pairs(self.tokens, self.spaces, self.words)
