"""CoNLL-U files: their text, and phrases made from their dependencies."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from conllu.exceptions import ParseException
from conllu.models import Token
from conllu.parser import DEFAULT_FIELDS, parse_line

from ..errors import ParserkerError
from ..trees.tree import Tree
from .dependencies import Word
from .phrases import make_phrases
from .retokenizing import join_tokens


class _Sentence(NamedTuple):
    """``tokens`` are as written. German "zum" is one token, and its size is two ``words``."""

    origin: str
    words: list[Token]
    tokens: list[Token]
    sizes: list[int]


def read_tokens(text: str, source: str) -> Iterator[tuple[list[str], list[bool]]]:
    """Each sentence's tokens as they were written, and whether a space follows each."""
    for sentence in _read_sentences(text, source):
        spaces = [(token["misc"] or {}).get("SpaceAfter") != "No" for token in sentence.tokens]
        yield [token["form"] for token in sentence.tokens], spaces


def read_trees(text: str, source: str) -> Iterator[Tree]:
    """Each sentence's dependencies as phrases, over its tokens as they were written."""
    for origin, rows, tokens, sizes in _read_sentences(text, source):
        if [row["id"] for row in rows] != [*range(1, sum(sizes) + 1)]:
            raise ParserkerError(
                f"{origin}: this sentence's words are not numbered 1, 2, 3 and so on. "
                "Number them, and put a blank line between sentences."
            )
        words = [_make_word(row) for row in rows]
        forms, tags = tuple(row["form"] for row in rows), tuple(word.tag for word in words)
        tree = Tree(forms, tags, make_phrases(words, origin))
        yield replace(join_tokens(tree, [token["form"] for token in tokens], sizes), origin=origin)


def _make_word(row: Token) -> Word:
    relation, _, subtype = row["deprel"].lower().partition(":")
    tag = "X" if row["upos"] == "_" else row["upos"]
    return Word(row["id"] - 1, row["form"], tag, row["head"], relation, subtype, row["feats"] or {})


def _read_sentences(text: str, source: str) -> Iterator[_Sentence]:
    # Files that were joined have byte-order marks inside.
    lines = enumerate((line.strip("\ufeff \r") for line in text.split("\n")), 1)
    for _, block in groupby(lines, key=lambda pair: bool(pair[1].strip())):
        numbered = [(number, line) for number, line in block if line.strip()[:1] not in "#"]
        rows = [_read_row(line, f"{source}, line {number}") for number, line in numbered]
        words = [row for row in rows if isinstance(row["id"], int)]
        tokens, sizes, covered = [], [], 0
        for row in rows:
            first, sign, last = (row["id"], "-", row["id"]) if type(row["id"]) is int else row["id"]
            # A dot marks an empty node, which stands for a word that was left unsaid.
            if sign == "-" and last > covered:
                tokens.append(row)
                sizes.append(last - first + 1)
                covered = last
        if tokens:
            yield _Sentence(f"{source}, line {numbered[0][0]}", words, tokens, sizes)


def _read_row(line: str, origin: str) -> Token:
    try:
        row = parse_line(line, DEFAULT_FIELDS)
    except ParseException:
        row = Token()
    if len(row) < len(DEFAULT_FIELDS) or row["id"] is None or not row["form"]:
        raise ParserkerError(f"{origin}: not CoNLL-U. Give ten columns, parted by tabs.")
    return row
