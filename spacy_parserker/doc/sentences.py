"""Finding a Doc's sentences."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
from spacy.attrs import SENT_START
from spacy.pipeline import Sentencizer
from spacy.tokens import Doc, Span

from ..errors import ParserkerError
from ..model.sentence import Sentence

_STOPS = frozenset(Sentencizer.default_punct_chars)
_OPENERS = frozenset("([{“‘«„「『（《【")


class DocSentence(Sentence):
    """The sentence of tokens ``start`` to ``end`` of a Doc, whose whole text is ``text``."""

    def __init__(
        self, doc: Doc, text: str, start: int, end: int, brackets: Sequence[Span] = ()
    ) -> None:
        self.doc, self.start, self.end = doc, start, end
        tokens = [(token.text, token.idx) for token in doc[start:end]]
        first, last = tokens[0][1], tokens[-1][1] + len(tokens[-1][0])
        bounds = ((span.start_char, span.end_char) for span in brackets)
        super().__init__(text[first:last], first, tokens, bounds)


def split_sentences(doc: Doc, brackets: Sequence[Span] = ()) -> list[DocSentence]:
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
    text, firsts = doc.text, [span.start for span in brackets]
    return [
        DocSentence(doc, text, a, b, brackets[bisect_left(firsts, a) : bisect_left(firsts, b)])
        for a, b in pairwise([*starts, len(doc)])
    ]


def has_sentences(doc: Doc) -> bool:
    return doc.has_annotation("SENT_START") or "sents" in doc.user_hooks


def mark_sentences(doc: Doc, starts: Iterable[int]) -> None:
    """Set all the sentence starts at once: ``Token.is_sent_start`` scans the Doc each time."""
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
