"""Finding a Doc's sentences."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from spacy.attrs import IDX, ORTH, SENT_START, SPACY
from spacy.tokens import Doc, Span, Token

from ..errors import ParserkerError
from ..model.sentence import Sentence
from .line_ends import find_line_starts
from .stops import find_stop_starts, load_words

_LINE_END = re.compile(r"\r{0,2}\n|[\r\v\f\x1c-\x1e\x85\u2028\u2029]")
Line = list[tuple[int, str]]  # Each token's position, and its text with a space if any follows.


class _Tokens(NamedTuple):
    """Some tokens' texts, the space after each, and where each starts in the Doc's text."""

    texts: list[str]
    spaces: list[int]
    offsets: list[int]

    @staticmethod
    def read(text: Doc | Span) -> "_Tokens":
        """This takes a fraction of the time that making a ``Token`` for each would."""
        table = text.to_array([ORTH, SPACY, IDX])  # type: ignore[union-attr]
        hashes, spaces, offsets = table.T.tolist()
        texts = map(text.vocab.strings.__getitem__, hashes)
        return _Tokens([*texts], spaces, offsets)  # type: ignore[list-item]

    def cut(self, start: int, end: int) -> "_Tokens":
        return _Tokens(self.texts[start:end], self.spaces[start:end], self.offsets[start:end])

    def spell(self) -> list[str]:
        """Each text with its space."""
        return [f"{x} " if space else x for x, space in zip(self.texts, self.spaces, strict=True)]


class DocSentence(Sentence):
    """The sentence of tokens ``start`` to ``end`` of a Doc.

    text: all of it, with any white space at its ends.
    offsets: where in that each of ``tokens`` starts.
    given: the user's spans in it, which must be nodes.
    """

    def __init__(
        self,
        doc: Doc,
        start: int,
        end: int,
        brackets: Sequence[Span] = (),
        own: _Tokens | None = None,
    ) -> None:
        self.span, self.given = doc[start:end], brackets
        texts, gaps, offsets = own = own or _Tokens.read(self.span)
        kept = [i for i, text in enumerate(texts) if not text.isspace()]
        self.text = "".join(own.spell())[: self.span.end_char - self.span.start_char]
        self.offsets = tuple([offsets[i] - offsets[0] for i in kept])
        spaces = [bool(gaps[a]) or a + 1 < b for a, b in pairwise(kept)]
        bounds = (
            (bisect_left(kept, x.start - start), bisect_left(kept, x.end - start)) for x in brackets
        )
        super().__init__([texts[i] for i in kept], [*spaces, True][: len(kept)], bounds)

    @property
    def doc_tokens(self) -> list[Token]:
        """The Doc's token for each of ``tokens``."""
        return [token for token in self.span if not token.text.isspace()]


def split_sentences(doc: Doc, brackets: Sequence[Span] = ()) -> list[DocSentence]:
    """The Doc's sentences, with any starts that it leaves open set by rule. It is not changed.

    brackets: sorted spans, which must each lie in one sentence.
    """
    if not len(doc):
        return []
    inside = {i: span for span in brackets for i in range(span.start + 1, span.end)}
    tokens = _Tokens.read(doc)
    if has_sentences(doc):
        starts = [sent.start for sent in doc.sents]
    else:
        flags = doc.to_array([SENT_START]).view(np.int64).ravel()
        given = sorted({0, *np.flatnonzero(flags == 1).tolist()})
        runs = pairwise([*given, len(doc)])
        found = (a + i for a, b in runs for i in _starts_by_rule(tokens.cut(a, b), doc.lang_))
        starts = sorted({*given, *(i for i in found if not flags[i] and i not in inside)})
    if parted := [inside[start] for start in starts if start in inside]:
        raise ParserkerError(
            f"The span {parted[0].text[:40]!r} crosses a sentence boundary, so it cannot be a "
            "node. Remove the span or the boundary."
        )
    firsts = [span.start for span in brackets]
    return [
        DocSentence(
            doc, a, b, brackets[bisect_left(firsts, a) : bisect_left(firsts, b)], tokens.cut(a, b)
        )
        for a, b in pairwise([*starts, len(doc)])
    ]


def has_sentences(doc: Doc) -> bool:
    """Whether it is settled for every token if it starts a sentence."""
    is_marked = doc.has_annotation("SENT_START", require_complete=True)
    is_parsed = doc.has_annotation("SENT_START") and doc.has_annotation("DEP")
    return is_marked or is_parsed or "sents" in doc.user_hooks


def mark_sentences(doc: Doc, starts: Iterable[int]) -> None:
    """Set all the sentence starts at once: ``Token.is_sent_start`` scans the Doc each time."""
    flags = np.full(len(doc), -1, dtype=np.int64)
    flags[list(starts)] = 1
    doc.from_array([SENT_START], flags.view(np.uint64))  # type: ignore[arg-type]


def _starts_by_rule(own: _Tokens, lang: str) -> Iterator[int]:
    """The sentence starts after the first. White space stays with the sentence before it.

    Each paragraph is judged by itself, so it has the same sentences alone as in its file.
    """
    words = load_words(lang)
    for number, lines in enumerate(_read_paragraphs(own)):
        texts = ["".join(text for _, text in line).rstrip() for line in lines]
        for first, last in pairwise([0, *find_line_starts(texts, words), len(lines)]):
            positions, pieces = zip(*(x for line in lines[first:last] for x in line), strict=True)
            if number or first:
                yield positions[0]
            tokens = dict(zip(accumulate(map(len, pieces), initial=0), positions, strict=False))
            yield from (tokens[i] for i in find_stop_starts("".join(pieces), words) if i in tokens)


def _read_paragraphs(tokens: _Tokens) -> list[list[Line]]:
    """The lines of each paragraph, with every run of white space as one space."""
    paragraphs: list[list[Line]] = []
    line: Line = []
    line_ends = 2
    for i, (text, spelt) in enumerate(zip(tokens.texts, tokens.spell(), strict=True)):
        if text.isspace():
            line_ends += len(_LINE_END.findall(text)) + text.count("\u2029")
            if line and not line[-1][1].endswith(" "):
                line[-1] = line[-1][0], f"{line[-1][1]} "
            continue
        if line_ends > 1:
            paragraphs.append([])
        if line_ends:
            paragraphs[-1].append(line := [])
        line.append((i, spelt))
        line_ends = 0
    return paragraphs
