"""The XML of Alpino and Lassy (van der Beek et al. 2002), and of TIGER (Brants et al. 2004)."""

import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple, NoReturn
from xml.parsers import expat

from ..errors import ParserkerError
from .graphs import BadTree, Node, Notation

_CHUNK = 16_384  # Characters parsed at a time, so that only a few trees are held as XML.
_LONGEST_ENTITY = 100
# With this, an entity that only an outside DTD defines is an error, and not left out of its word.
_STANDALONE = '<?xml version="1.0" standalone="yes"?>'


class _Element(NamedTuple):
    name: str
    attributes: dict[str, str]
    parent: int | None

    def get(self, *keys: str) -> str:
        """The first of these attributes that it has."""
        return next(filter(None, map(self.attributes.get, keys)), "")


def _split(top: str, text: str, source: str) -> Iterator[tuple[int, list[_Element]]]:
    """The line of each outermost element named ``top``, and its elements in pre-order."""
    parser = expat.ParserCreate()
    trees: list[tuple[int, list[_Element]]] = []
    path: list[int] = []

    def refuse(problem: str) -> NoReturn:
        raise ParserkerError(f"{source}, line {parser.CurrentLineNumber}: {problem}") from None

    def start(name: str, attributes: dict[str, str]) -> None:
        if name == "subcorpus" and "external" in attributes:
            refuse("a subcorpus in another file is not loaded. Give that file in place of this.")
        if name == top and not path:
            trees.append((parser.CurrentLineNumber, []))
        if name == top or path:
            trees[-1][1].append(_Element(name, attributes, path[-1] if path else None))
            path.append(len(trees[-1][1]) - 1)

    def check_entity(name: str, _: bool, value: str | None, *others: str | None) -> None:
        if value is None or "&" in value or len(value) > _LONGEST_ENTITY:
            refuse(f"the entity {name!r} is external, nested or long. Write its text in its place.")

    parser.StartElementHandler, parser.EntityDeclHandler = start, check_entity
    parser.EndElementHandler = lambda name: path and path.pop()
    parser.specified_attributes = True  # A long default would be copied into every element.
    text = _STANDALONE + re.sub(r"<\?xml\s[^>]*>", "", text, count=1)  # It is decoded already.
    for at in range(0, len(text), _CHUNK):
        try:
            parser.Parse(text[at : at + _CHUNK], at + _CHUNK >= len(text))
        except expat.ExpatError as error:
            refuse(f"this XML cannot be read ({expat.ErrorString(error.code)}). Mend that line.")
        yield from trees[:-1]
        del trees[:-1]
    yield from trees


def _list_alpino(elements: list[_Element]) -> Iterator[Node]:
    nodes = [(i, element) for i, element in enumerate(elements) if element.name == "node"]
    places = {i: node.get("begin") for i, node in nodes if "word" in node.attributes}
    if not all(map(str.isdecimal, places.values())):
        raise BadTree('a word has no place. Give it begin="N".')
    for i, node in sorted(nodes, key=lambda pair: float(places.get(pair[0], 0))):
        label = node.get("pos", "pt") if i in places else node.get("cat")
        yield Node(i, node.parent, label, node.get("rel"), node.get("word"))


def _list_tiger(elements: list[_Element]) -> Iterator[Node]:
    """Secondary edges are passed over."""
    edges: dict[str, tuple[str, str]] = {}
    for edge in elements:
        if edge.name == "edge" and (above := elements[edge.parent or 0]).name == "nt":
            if edge.get("idref") in edges:
                raise BadTree(f"two edges lead to {edge.get('idref')!r}. Make one a secedge.")
            edges[edge.get("idref")] = above.get("id"), edge.get("label")
    for node in elements:
        if node.name == "t" and not node.attributes.keys() & {"word", "form"}:
            raise BadTree('a terminal has no word. Give it word="...".')
        if node.name in ("t", "nt"):
            parent, relation = edges.pop(node.get("id"), (None, ""))
            label = node.get("pos", "postag", "tag", "pt", "cat")
            yield Node(node.get("id"), parent, label, relation, node.get("word", "form"))
    if edges:
        raise BadTree(f"an edge leads to {min(edges)!r}, which is not in this tree. Mend it.")


ALPINO = Notation(partial(_split, "node"), _list_alpino)
TIGER = Notation(partial(_split, "graph"), _list_tiger, loose_marks=True)
