"""CoNLL-U files: their text, and phrases made from their dependencies."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from conllu.exceptions import ParseException
from conllu.models import Token
from conllu.parser import DEFAULT_FIELDS, parse_line

from ..errors import ParserkerError
from ..trees.tree import Tree
from .brackets import report_bad_tree
from .columns import Lines, number_lines
from .dependencies import Word
from .phrases import make_phrases
from .retokenizing import join_tokens


class _Sentence(NamedTuple):
    """``tokens`` are as written. German "zum" is one token, and its size is two ``words``."""

    words: list[Token]
    tokens: list[Token]
    sizes: list[int]


def read_tokens(
    text: str, source: str, skip_bad: bool = False
) -> Iterator[tuple[list[str], list[bool]]]:
    """Each sentence's tokens as they were written, and whether a space follows each."""
    for lines in _split_sentences(text):
        try:
            tokens = _read_sentence(lines, source).tokens
        except ParserkerError as error:
            report_bad_tree(error, skip_bad)
            continue
        spaces = [(token["misc"] or {}).get("SpaceAfter") != "No" for token in tokens]
        yield [token["form"] for token in tokens], spaces


def read_trees(text: str, source: str, skip_bad: bool = False) -> Iterator[Tree]:
    """Each sentence's dependencies as phrases, over its tokens as they were written."""
    for lines in _split_sentences(text):
        origin = f"{source}, line {lines[0][0]}"
        try:
            rows, tokens, sizes = _read_sentence(lines, source)
            words = [_make_word(row) for row in rows]
            phrases = make_phrases(words, origin)
        except ParserkerError as error:
            report_bad_tree(error, skip_bad)
            yield Tree((), (), (), origin, failed=True)
            continue
        forms, tags = tuple(row["form"] for row in rows), tuple(word.tag for word in words)
        tree = Tree(forms, tags, phrases, origin)
        yield join_tokens(tree, [token["form"] for token in tokens], sizes)


def _make_word(row: Token) -> Word:
    relation, _, subtype = row["deprel"].lower().partition(":")
    tag = "X" if row["upos"] == "_" else row["upos"]
    return Word(row["id"] - 1, row["form"], tag, row["head"], relation, subtype, row["feats"] or {})


def _split_sentences(text: str) -> Iterator[Lines]:
    """A sentence ends at a blank line, or where the numbers begin again."""
    lines: Lines = []
    for number, line in number_lines(text + "\n"):
        # Word 1 may follow the token 1-2 that it is part of, or the empty node 0.1.
        is_first = (
            lines and re.match(r"1[-\s]|0\.1\s", line) and not re.match(r"1-|0\.", lines[-1][1])
        )
        if lines and (is_first or not line.strip()):
            yield lines
            lines = []
        if line.strip()[:1] not in "#":
            lines.append((number, line))


def _read_sentence(lines: Lines, source: str) -> _Sentence:
    rows = [_read_row(line, f"{source}, line {number}") for number, line in lines]
    words = [row for row in rows if isinstance(row["id"], int)]
    tokens, sizes, covered = [], [], 0
    for row in rows:
        first, sign, last = (row["id"], "-", row["id"]) if type(row["id"]) is int else row["id"]
        # A dot marks an empty node, which stands for a word that was left unsaid.
        if sign == "-" and last > covered:
            tokens.append(row)
            sizes.append(last - first + 1)
            covered = last
    if sum(sizes) != len(words) or [row["id"] for row in words] != [*range(1, len(words) + 1)]:
        raise ParserkerError(
            f"{source}, line {lines[0][0]}: this sentence's words are not numbered 1, 2, 3 and so "
            "on. Number them, and put a blank line between sentences."
        )
    return _Sentence(words, tokens, sizes)


def _read_row(line: str, origin: str) -> Token:
    try:
        row = parse_line(line, DEFAULT_FIELDS)
    except ParseException:
        row = Token()
    if len(row) < len(DEFAULT_FIELDS) or row["id"] is None or not row["form"]:
        raise ParserkerError(f"{origin}: not CoNLL-U. Give ten columns, parted by tabs.")
    return row
