"""The brackets of disco-dop (van Cranenburgh et al. 2016), in which each word has its place."""

import re
import sys
from collections.abc import Iterator

from ..trees.spelling import escape, unescape
from .graphs import BadTree, Node, Notation
from .scanning import Scanned, Scanner, skip_comments

_LEAF = re.compile(r"(?<=\s)[^\s()]++(?=\s*\))")
_PLACED = re.compile(r"(\d{1,9})=(.*)")


def is_discbracket(head: str) -> bool:
    head = head[skip_comments(head) :]
    leaves = _LEAF.findall(_place_words(head)) if head.startswith("(") else []
    placed = [leaf for leaf in leaves if _PLACED.match(leaf)]
    return 2 * len(placed) > len(leaves) and any(leaf.startswith("0=") for leaf in placed)


def _place_words(text: str) -> str:
    """Write each leaf as in 0=Das. After a tree and a tab comes its sentence, or a comment."""
    lines = []
    for line in text.split("\n"):
        parts = re.fullmatch(r"(\s*\([^\t]*\)) *\t\s*([^\s].*)", line)
        if parts and parts[1].count("(") <= parts[1].count(")"):
            line, words = parts[1], parts[2].split()
            placed = {str(i): f"{i}={escape(word)}" for i, word in enumerate(words)}
            if sorted(_LEAF.findall(line)) == sorted(placed):
                line = _LEAF.sub(lambda leaf: placed[leaf[0]], line)  # noqa: B023
        lines.append(line)
    return "\n".join(lines)


def _split(text: str, source: str) -> Iterator[tuple[int, Scanned]]:
    return ((each.line, each) for each in Scanner(_place_words(text), sys.maxsize))


def _list_nodes(scanned: Scanned) -> Iterator[Node]:
    if scanned.problem:
        raise BadTree(scanned.problem)
    words: dict[int, Node] = {}
    brackets: list[tuple[list, int | None]] = [(scanned.root, None)]
    for name, ((label, *items), parent) in enumerate(brackets):
        is_tag = len(items) == 1 and isinstance(items[0], str)
        if not is_tag:
            yield Node(name, parent, label)
        for item in items:
            if isinstance(item, list):
                brackets.append((item, name))
            elif (leaf := _PLACED.match(item)) and int(leaf[1]) not in words:
                word = unescape(re.sub("#([LR]RB)#", r"-\1-", leaf[2]))
                above, tag = (parent, label) if is_tag else (name, "")
                words[int(leaf[1])] = Node(item, above, tag, word=word * (tag != "-NONE-"))
            else:
                raise BadTree(f"the leaf {item!r:.40} has no place of its own. Write it as 0=Das.")
    yield from (words[place] for place in sorted(words))


DISCBRACKET = Notation(_split, _list_nodes)
