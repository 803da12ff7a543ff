"""Where each bracketed tree begins and ends, whatever its labels mean."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ..errors import Message, Option
from ..trees.categories import WRAPPERS

Bracket = list[Any]  # A label, which may be "", and then words and brackets.

_RAW_BRACKET = "If a token is a bracket, write it as -LRB- or -RRB-"
_BRACKET_TAG = r"[()]|-[LR][RSC]B-|\$[(\[]|\$[LR]RB|(?i:PU|PUNCT?|PONCT|SYM)|Fp[at]"
# Between trees: white space, byte-order marks of joined files, comments, and SGML.
_BETWEEN = re.compile(
    r"(?:[\s\ufeff\x1a]+|/~?\*(?s:.*?)\*~?/|(?:[#%;]|\*x\*|//).*"
    r"|<(\w+)[^<>\n]*>(?![ \t]*\()[^<\n]*</\1>|<[^<>\n]*>)*"
)
FAILURE_LINE = re.compile(
    r"(?i:SENTENCE_SKIPPED_OR_UNPARSABLE|null|no parse|parse[ _]failed)\.?$", re.M
)
# A no-break space may be part of a token. After a label, it shows a line that has them as spaces.
_PASTED_LINE = re.compile(r"^.*\([^\s()]*\xa0.*", re.MULTILINE)
_INDENT = re.compile(r"[ \t]*")


def _items(word: str) -> re.Pattern[str]:
    """A tagged word, a tagged raw bracket, an opening bracket, a closing one, or a word."""
    return re.compile(
        rf"(\s*)(?:\(\s*({word}|\$\()\s+({word}(?:\([^\s()]+\)[^\s()]*)?|\(\w+\)\w+)\s*\)"
        rf"|\(({_BRACKET_TAG}) ([()])(?:(?<=\() \(|(?<=Fpt \)) \))?\)"
        rf"|(\()\s*({word})?|(\))|({word}))",
        re.ASCII,
    )


_PLAIN_ITEMS, _ESCAPED_ITEMS = _items(r"[^\s()]+"), _items(r"(?:[^\s()\\]|\\[()\\]|\\(?![()\\]))+")


class Scanned(NamedTuple):
    """A tree and its line, or else a problem and its line."""

    line: int
    root: Bracket
    problem: str | Message = ""
    is_text: bool = False  # The problem is words outside any tree.


class _Fault(Exception):
    """Its arguments: where the fault is, and what it is."""


def skip_comments(text: str, position: int = 0) -> int:
    """The first position from there on that is in no comment, SGML tag or white space."""
    between = _BETWEEN.match(text, position)
    return between.end() if between else position


class Scanner:
    """Iterates over a text's trees. After a bad one, it goes on at the next tree's first line."""

    def __init__(self, text: str, max_depth: int) -> None:
        if "\xa0" in text:
            text = _PASTED_LINE.sub(lambda line: line[0].replace("\xa0", " "), text)
        self._text, self._max_depth = text, max_depth
        self._items = _ESCAPED_ITEMS if _escapes_brackets(text) else _PLAIN_ITEMS
        self._margin = 0  # How far the first line of a tree is indented.
        self._headed = False  # A comment stands before this tree, so one may stand before the next.
        self._ran_out = False  # A tree ran on to the end of the text. The next must not.
        self._counted, self._line = 0, 1

    def __iter__(self) -> Iterator[Scanned]:
        text, end = self._text, 0
        # One ')' too many cuts a tree into pieces, so they are held until another tree begins.
        held: list[Scanned] = []
        while (start := skip_comments(text, end)) < len(text):
            indent = _indent(text, end, start)
            self._headed = bool(text[end:start].strip())
            is_new = indent is not None and (self._headed or not held or indent <= self._margin)
            if is_new and text[start] != ")":
                yield from held
                held, self._margin = [], indent or 0
            try:
                root, end = self._read_tree(start)
            except _Fault as fault:
                position, problem = fault.args
                if text[start] == "(":
                    yield from held
                yield Scanned(self._line_of(position), [], problem, text[start] not in "()")
                held, end = [], self._next_tree(start)
                continue
            if root[0] in WRAPPERS:
                yield from held
                held = []
            held.append(Scanned(self._line_of(start), root))
        yield from held

    def _read_tree(self, start: int) -> tuple[Bracket, int]:
        """The tree that starts there, and where it ends."""
        if self._text[start] != "(":
            return self._read_stray(start)
        top: Bracket = []
        path = [top]
        for item in iter(self._items.scanner(self._text, start).match, None):  # type: ignore[attr-defined]
            space, tag, word, bracket_tag, bracket, opening, label, closing, loose = item.groups()
            if "\n" in space and len(path) > 1 and self._begins_tree(item, path, start):
                break
            if tag or bracket_tag:
                path[-1].append([tag or bracket_tag, word or bracket])
            elif opening:
                if len(path) > self._max_depth:
                    if not self._ran_out:  # Many trees that are never closed look like one.
                        self._ran_out = True
                        return self._read_tree(start)
                    problem = f"this tree is nested over {self._max_depth} deep. Raise "
                    raise _Fault(start, Message(problem, Option("max_depth"), "."))
                path[-1].append([label or ""])
                path.append(path[-1][-1])
            elif closing:
                if path.pop() == [""] and len(path) > 1 and path[-1][0] not in WRAPPERS:
                    raise _Fault(start, f"this tree has an empty '()'. {_RAW_BRACKET}.")
            elif loose.strip():
                path[-1].append(loose)
            if len(path) == 1:
                return top[0], item.end()
        else:
            self._ran_out = True
        raise _Fault(
            start, f"the tree that starts here is never closed. Add a ')'. {_RAW_BRACKET}."
        )

    def _read_stray(self, start: int) -> tuple[Bracket, int]:
        """Outside brackets, only a parser's word for a failure counts as a tree."""
        if failure := FAILURE_LINE.match(self._text, start):
            return [""], failure.end()
        if self._text[start] == ")":
            raise _Fault(start, f"a ')' closes nothing. Remove it, or add its '('. {_RAW_BRACKET}.")
        word = self._text[start : start + 30].split()[0]
        raise _Fault(start, f"{word!r} is outside any tree. Give a file of bracketed trees.")

    def _begins_tree(self, item: re.Match[str], path: list[Bracket], start: int) -> bool:
        """Whether an item that begins a line belongs to the next tree, though this one is open."""
        space, tag, _, _, _, opening, label, _, loose = item.groups()
        indent = len(space) - space.rfind("\n") - 1
        if indent > self._margin or len(path[-1]) < 2:
            return False
        if loose:
            return self._headed and not indent and loose.startswith(("#", "<", ";"))
        if opening and label == path[1][0] and _is_second_tree(self._text, start, item):
            return True
        return bool(opening or tag) and self._ran_out or bool(opening) and (label or "") in WRAPPERS

    def _next_tree(self, start: int) -> int:
        """A line that begins with a leaf and then closes more is still the last tree's."""
        line = rf"\n[ \t]{{0,{self._margin}}}(?:[#<]|\((?![^()\n]*\)\)))"
        found = re.compile(rf"{line}|\((?:TOP|V?ROOT|S1)\s").search(self._text, start + 1)
        return found.start() if found else len(self._text)

    def _line_of(self, position: int) -> int:
        self._line += self._text.count("\n", self._counted, position)
        self._counted = position
        return self._line


def _indent(text: str, after: int, position: int) -> int | None:
    """How far a position is indented, or None if a tree ends earlier on its line."""
    line = text.rfind("\n", after, position) + 1
    if after and not line:
        return None
    spaces = _INDENT.match(text, line)
    return len(spaces[0]) if spaces else 0


def _is_second_tree(text: str, start: int, item: re.Match[str]) -> bool:
    """Whether an item opens the line after ``start``'s, and all its brackets close on that line.

    In a file of one tree a line, an open tree would otherwise run on to any spare ')'.
    """
    if text.rfind("\n", start, item.start()) >= 0:
        return False
    end = text.find("\n", item.end())
    line = text[item.start() : end if end >= 0 else None]
    return line.count("(") == line.count(")")


def _escapes_brackets(text: str) -> bool:
    r"""Whether ``\)`` is a bracket in a word, or a word's backslash and then the end of its leaf.

    The reading that leaves the text better balanced is taken.
    """
    escaped = text.count("\\(") - text.count("\\)")
    excess = text.count("(") - text.count(")")
    return ("\\(" in text or "\\)" in text) and abs(excess - escaped) <= abs(excess)
