"""The XML of the Alpino and Lassy treebanks (van der Beek et al. 2002)."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from xml.parsers import expat

from ..errors import ParserkerError
from ..trees.tree import Phrase, Tree
from .brackets import report_bad_tree

_CHUNK = 16_384  # Characters parsed at a time, so that only a few trees are held as XML.
_START = re.compile(r"\s*(<[?!][^>]*>\s*)*(<\w+[^>]*>\s*)?<alpino(_ds)?\b")


@dataclass
class _Node:
    attributes: dict[str, str]
    parent: int


def is_alpino(text: str) -> bool:
    return bool(_START.match(text))


def read_alpino(text: str, source: str, skip_bad: bool = False) -> Iterator[Tree]:
    """Each tree, with its words in the order of the sentence. A relation is a function tag.

    Brackets cannot show a phrase that other words interrupt, so its parts go to its parent.
    """
    for line, nodes in _read_nodes(text, source):
        origin = f"{source}, line {line}"
        if all(x.attributes.get("begin", "").isdecimal() for x in nodes if "word" in x.attributes):
            yield _build_tree(nodes, origin)
        else:
            report_bad_tree(f'{origin}: a word has no place. Give it begin="N".', skip_bad)
            yield Tree((), (), (), origin, failed=True)


def _read_nodes(text: str, source: str) -> Iterator[tuple[int, list[_Node]]]:
    """Each tree's line, and its nodes in pre-order."""
    parser = expat.ParserCreate()
    trees: list[tuple[int, list[_Node]]] = []
    path = [-1]

    def start(name: str, attributes: dict[str, str]) -> None:
        if name == "node":
            if len(path) == 1:
                trees.append((parser.CurrentLineNumber, []))
            trees[-1][1].append(_Node(attributes, path[-1]))
            path.append(len(trees[-1][1]) - 1)

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda name: name == "node" and path.pop()
    text = re.sub(r"<\?xml\s[^>]*>", "", text, count=1)  # It is decoded already.
    for at in range(0, len(text), _CHUNK):
        try:
            parser.Parse(text[at : at + _CHUNK], at + _CHUNK >= len(text))
        except expat.ExpatError as error:
            problem = f"this XML cannot be read ({expat.ErrorString(error.code)}). Mend that line."
            raise ParserkerError(f"{source}, line {error.lineno}: {problem}") from None
        yield from trees[:-1]
        del trees[:-1]
    yield from trees


def _build_tree(nodes: list[_Node], origin: str) -> Tree:
    words = [i for i, node in enumerate(nodes) if node.attributes.get("word")]
    words.sort(key=lambda i: int(nodes[i].attributes["begin"]))
    starts, ends, sizes = [len(words)] * len(nodes), [0] * len(nodes), [0] * len(nodes)
    for position, i in enumerate(words):
        starts[i], ends[i], sizes[i] = position, position + 1, 1
    for i in range(len(nodes) - 1, 0, -1):
        up = nodes[i].parent
        starts[up], ends[up] = min(starts[up], starts[i]), max(ends[up], ends[i])
        sizes[up] += sizes[i]
    # Punctuation hangs from the root, and interrupts nothing.
    before = [0, *accumulate(int(nodes[i].parent > 0) for i in words)]
    phrases = [
        Phrase(starts[i], ends[i], node.attributes["cat"], _functions(node))
        for i, node in enumerate(nodes)
        if i and "cat" in node.attributes and 0 < sizes[i] == before[ends[i]] - before[starts[i]]
    ]
    phrases.sort(key=lambda phrase: (phrase.start, -phrase.end))
    if len(words) > 1 and not (phrases and phrases[0][:2] == (0, len(words))):
        phrases.insert(0, Phrase(0, len(words), "ROOT"))
    leaves = [nodes[i].attributes for i in words]
    tags = tuple(leaf.get("pos") or leaf.get("pt", "") for leaf in leaves)
    return Tree(tuple(leaf["word"] for leaf in leaves), tags, tuple(phrases), origin)


def _functions(node: _Node) -> tuple[str, ...]:
    relation = node.attributes.get("rel", "--")
    return () if relation == "--" else (relation,)
