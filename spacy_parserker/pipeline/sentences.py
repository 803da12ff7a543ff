"""A Doc's sentences, as the encoder and the chart see them."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
from spacy.attrs import SENT_START
from spacy.pipeline import Sentencizer
from spacy.tokens import Doc, Span

from ..errors import ParserkerError
from ..trees import punctuation
from ..trees.tree import Bounds

_STOPS = frozenset(Sentencizer.default_punct_chars)
_OPENERS = frozenset("([{“‘«„「『（《【")


class Sentence:
    """Tokens ``start`` to ``end`` of a Doc.

    tokens: their texts, less white space. The encoder gives each a vector.
    offsets: [tokens, 2], where each starts and ends in the Doc's text.
    words: the positions in ``tokens`` of those that the chart holds.
    brackets: the user's spans, from their bounds in characters to their bounds in words.
    """

    def __init__(self, doc: Doc, start: int, end: int, brackets: Sequence[Span] = ()) -> None:
        self.doc, self.start, self.end = doc, start, end
        found = [(token.text, token.idx) for token in doc[start:end]]
        self.start_char, self.end_char = found[0][1], found[-1][1] + len(found[-1][0])
        visible = [(text, at) for text, at in found if not text.isspace()]
        self.tokens = [text for text, _ in visible]
        self.offsets = np.array([(at, at + len(text)) for text, at in visible]).reshape(-1, 2)
        given = (((s.start_char, s.end_char), self.words_of(s)) for s in brackets)
        self.brackets = {bounds: words for bounds, words in given if words[0] < words[1]}
        self.required = sorted(self.brackets.values())

    def words_of(self, span: Span) -> Bounds:
        """The words that start inside a span of this Doc, or of another with the same text."""
        starts = self._word_starts
        return bisect_left(starts, span.start_char), bisect_left(starts, span.end_char)

    def characters(self, words: Bounds) -> Bounds:
        return self.offsets[self.words[words[0]], 0], self.offsets[self.words[words[1] - 1], 1]

    @cached_property
    def spaces(self) -> list[bool]:
        return [*(self.offsets[1:, 0] > self.offsets[:-1, 1]).tolist(), True]

    @cached_property
    def words(self) -> list[int]:
        return punctuation.find_words(self.tokens, self.spaces)

    @cached_property
    def word_array(self) -> np.ndarray:
        return np.array(self.words, int)

    @cached_property
    def _word_starts(self) -> list[int]:
        return self.offsets[self.word_array, 0].tolist()

    @cached_property
    def compounds(self) -> list[Bounds]:
        """They give way to the user's spans, as in "New York-based"."""
        return [
            (a, b)
            for a, b in punctuation.find_compounds(self.tokens, self.spaces, self.words)
            if not any(a < start < b < end or start < a < end < b for start, end in self.required)
        ]

    @cached_property
    def pauses(self) -> list[int]:
        return punctuation.find_pauses(self.tokens, self.words)


def split_sentences(doc: Doc, brackets: Sequence[Span] = ()) -> list[Sentence]:
    """The Doc's own sentences if it has any; otherwise by rule. The Doc is not changed.

    brackets: sorted spans, which must each lie in one sentence.
    """
    if not len(doc):
        return []
    inside = {i: span for span in brackets for i in range(span.start + 1, span.end)}
    if has_sentences(doc):
        starts = [sent.start for sent in doc.sents]
    else:
        starts = [start for start in _starts_by_rule(doc) if start not in inside]
    if parted := [inside[start] for start in starts if start in inside]:
        raise ParserkerError(
            f"The span {parted[0].text[:40]!r} crosses a sentence boundary, so it cannot be a "
            "node. Remove the span or the boundary."
        )
    firsts = [span.start for span in brackets]
    return [
        Sentence(doc, start, end, brackets[bisect_left(firsts, start) : bisect_left(firsts, end)])
        for start, end in pairwise([*starts, len(doc)])
    ]


def has_sentences(doc: Doc) -> bool:
    return doc.has_annotation("SENT_START") or "sents" in doc.user_hooks


def mark_sentences(doc: Doc, starts: Iterable[int]) -> None:
    """In one go: ``Token.is_sent_start`` scans the whole Doc each time that it is set."""
    flags = np.full(len(doc), -1, dtype=np.int64)
    flags[list(starts)] = 1
    doc.from_array([SENT_START], flags.view(np.uint64))  # type: ignore[arg-type]


def _starts_by_rule(doc: Doc) -> list[int]:
    """The sentencizer's rule: at the first token after a full stop that is no punctuation.

    Besides, a blank line ends a sentence, white space stays with the sentence before
    it, and opening quotes and brackets go with the sentence that they open.
    """
    starts, stopped, seen_text, line_ends = [0], False, False, 0
    for token in doc:
        text = token.text
        if text.isspace():
            line_ends += len((text.replace("\u2029", "\n\n") + ".").splitlines()) - 1
            continue
        if line_ends > 1 and seen_text:
            starts.append(token.i)
            stopped = False
        elif stopped and not token.is_punct and text not in _STOPS:
            starts.append(_with_opening_marks(doc, token.i))
            stopped = False
        stopped, seen_text, line_ends = stopped or text in _STOPS, True, 0
    return starts


def _with_opening_marks(doc: Doc, start: int) -> int:
    """Step back over the marks that touch a sentence's first word, and over opening ones."""
    first = start
    while doc[first - 1].text not in _STOPS and not _follows_space(doc, first):
        first -= 1
    if _follows_space(doc, first):  # If not, nothing parts the sentences, as in Chinese.
        start = first
    while doc[start - 1].text in _OPENERS and (
        # Where it ends a German quotation, it has a space after it and none before.
        _follows_space(doc, start - 1) or not _follows_space(doc, start)
    ):
        start -= 1
    return start


def _follows_space(doc: Doc, i: int) -> bool:
    return bool(doc[i - 1].whitespace_) or doc[i - 1].is_space
