"""A sentence, as the encoder and the chart see it."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cached_property

from ..trees import punctuation
from ..trees.tree import Bounds


class Sentence:
    """The parser's input.

    tokens: its tokens, none of which is white space. The encoder gives each a vector.
    spaces: for each token, whether white space follows it. By default it does.
    brackets: spans of tokens that must be nodes. One with no word is passed over.
    phrases: spans of tokens whose words the chart must make a phrase of.
    words: the positions in ``tokens`` of those that the chart holds.
    required: the brackets and the phrases, as spans of words.
    """

    def __init__(
        self,
        tokens: Sequence[str],
        spaces: Sequence[bool] | None = None,
        brackets: Iterable[Bounds] = (),
        phrases: Iterable[Bounds] = (),
    ) -> None:
        self.tokens, self.spaces = list(tokens), list(spaces or [True] * len(tokens))
        self.words = punctuation.find_words(self.tokens, self.spaces)
        given = ((bounds, self.words_within(*bounds)) for bounds in brackets)
        self.brackets = {bounds: words for bounds, words in given if words[0] < words[1]}
        self._phrases = [(a, b) for x in phrases for a, b in [self.words_within(*x)] if a < b]
        # The root is a phrase in any case, and a sentence that is cut into parts has no such node.
        inner = (x for x in self._phrases if not 1 < x[1] - x[0] == len(self.words))
        self.required = sorted([*self.brackets.values(), *inner])

    @cached_property
    def padded(self) -> set[Bounds]:
        """The words of each phrase, and of each bracket that has punctuation at an end.

        Even one word needs a category then, as its own node cannot stand for the span.
        """
        own = (words for bounds, words in self.brackets.items() if self.tokens_of(words) != bounds)
        return {*own, *self._phrases}

    def words_within(self, start: int, end: int) -> Bounds:
        """From a span of tokens to the span of its words."""
        return bisect_left(self.words, start), bisect_left(self.words, end)

    def tokens_of(self, words: Bounds) -> Bounds:
        """From a span of words to the span of tokens that starts and ends with them."""
        return self.words[words[0]], self.words[words[1] - 1] + 1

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
