"""A word on each line: NeGra export (Brants 1997), and CoNLL-2012 (Pradhan et al. 2012)."""

import re
from collections.abc import Iterator
from itertools import groupby

from ..trees.spelling import unescape
from .graphs import BadTree, Node, Notation

Lines = list[tuple[int, str]]  # Each with its number.

_PHRASE_NUMBER = re.compile(r"#([5-9]\d\d|\d{4})")
# A word, a lemma in format 4, a tag, features, an edge and a parent. Secondary edges may follow.
_EXPORT_ROW = r"(F)\s+(?:F\s+)??(\S+)\s+F\s+(\S+)\s+(\d+)(?:\s.*)?"
_SPACED_ROW = re.compile(_EXPORT_ROW.replace("F", r"\S+"))
_TABBED_ROW = re.compile(_EXPORT_ROW.replace("s+", "t+").replace("F", r"[^\t]+"))
# A document, its part, a word's number, the word, its tag, and the brackets before and after it.
CONLL_ROW = re.compile(r"\S+\s+\d+\s+(\d+)\s+(\S+)\s+(\S+)\s+((?:\([^\s(*]+)*)\*(\)*)(?:\s.*|$)")
_ARABIC_WORD = re.compile(r"([^#]+)#[^#]+#[^#]+#.+")  # Then its lemma and two transliterations.


def number_lines(text: str) -> Iterator[tuple[int, str]]:
    """Files that were joined have byte-order marks inside."""
    return enumerate((line.strip("\ufeff \t\r\x1a") for line in text.split("\n")), 1)


def _split_export(text: str, source: str) -> Iterator[tuple[int, Lines]]:
    """Comments, and the tables from #BOT to #EOT, are passed over."""
    lines: Lines = []
    in_table = False
    for number, line in number_lines(text):
        key = line.split(maxsplit=1)[0] if line.strip() else "%%"
        if key in ("#BOT", "#EOT", "#BOS"):
            in_table = key == "#BOT"
        if lines and (key == "#BOS" or lines[-1][1].split()[0] == "#EOS"):
            yield lines[0][0], lines
            lines = []
        if not (in_table or key in ("#FORMAT", "#EOT") or key.startswith("%%")):
            lines.append((number, line))
    if lines:
        yield lines[0][0], lines


def _list_export(lines: Lines) -> Iterator[Node]:
    if not (lines[0][1].startswith("#BOS") and lines[-1][1].startswith("#EOS")):
        raise BadTree("this is not a whole sentence. Put #BOS before each, and #EOS after it.")
    for number, line in lines[1:-1]:
        row = _TABBED_ROW.fullmatch(line) or _SPACED_ROW.fullmatch(line)
        if not row:
            problem = "not NeGra export. Give a word, its tag, features, edge and parent's number."
            raise BadTree(problem, number)
        word, label, edge, above = map(str.strip, row.groups())
        parent = None if above == "0" else f"#{above}"
        if _PHRASE_NUMBER.fullmatch(word):
            yield Node(word, parent, label, edge)
        else:
            yield Node(number, parent, label, word=unescape(word))


def _split_conll(text: str, source: str) -> Iterator[tuple[int, Lines]]:
    for is_row, block in groupby(number_lines(text), key=lambda pair: pair[1][:1] not in "#"):
        if is_row:
            lines = list(block)
            yield lines[0][0], lines


def _list_conll(lines: Lines) -> Iterator[Node]:
    path: list[object] = [None]
    for place, (number, line) in enumerate(lines):
        row = CONLL_ROW.match(line)
        if not row:
            raise BadTree("not CoNLL-2012. Give the word's brackets and * in column 6.", number)
        _, word, tag, opening, closing = row.groups()
        if place and len(path) == 1 and (opening or row[1] == "0"):
            raise BadTree("a second tree begins. Put a blank line between sentences.", number)
        for label in opening.split("(")[1:]:
            yield Node((number, len(path)), path[-1], label)
            path.append((number, len(path)))
        if tag != "-NONE-":
            arabic = _ARABIC_WORD.fullmatch(word)
            yield Node(number, path[-1], tag, word=unescape(arabic[1] if arabic else word))
        if len(closing) >= len(path):
            raise BadTree("a ')' closes nothing. Remove it, or add its '('.", number)
        del path[len(path) - len(closing) :]
    if len(path) > 1:
        raise BadTree("the tree that starts here is never closed. Add a ')'.")


EXPORT = Notation(_split_export, _list_export, loose_marks=True)
CONLL_2012 = Notation(_split_conll, _list_conll)
