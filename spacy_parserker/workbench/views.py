"""A sentence as the page shows it, and as the files that a person downloads."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Literal

from pydantic import BaseModel, Field

from ..analysis.content_heads import find_content_heads
from ..analysis.predicates import list_predicates
from ..errors import ParserkerError
from ..patterns import Pattern
from ..render.exports import to_forest
from ..render.figure import Figure
from ..render.svg import is_right_to_left, to_svg
from ..render.text import escape_controls
from ..treebanks.brackets import write_tree
from ..trees.heading import find_heads, find_relations
from ..trees.tree import Bounds, Tree
from .entries import Entry
from .listing import Row, make_row

Kind = Literal["png", "pdf", "svg", "tex", "mrg"]
MEDIA = {"png": "image/png", "pdf": "application/pdf", "svg": "image/svg+xml"}


class Node(BaseModel):
    """A phrase, or a token with its tag as its label."""

    start: int
    end: int
    parent: int = Field(description="Its parent's place among the nodes, or -1.")
    is_token: bool
    label: str
    functions: list[str]
    head: int | None = Field(description="The position of its head word.")
    relation: str = Field(description="Its head word's, if this is that word's largest phrase.")
    probability: float
    is_doubtful: bool
    is_said: bool = Field(description="A person made it, or set its label.")


class Sentence(BaseModel):
    id: int
    revision: int
    row: Row
    lang: str
    origin: str
    tokens: list[str]
    spaces: list[str]
    words: list[int] = Field(description="The positions of the tokens that are no punctuation.")
    nodes: list[Node] = Field(description="In pre-order. There are none until it is parsed.")
    brackets: str
    svg: str = Field(description="Each node is a group, with its place as `data-node`.")
    is_rtl: bool
    is_given: bool = Field(description="The tree came with the input. An edit changes no more.")
    is_gone: bool
    undo: str | None = Field(description="The action that would be undone.")
    redo: str | None


class Reading(BaseModel):
    probability: float
    brackets: str
    svg: str = Field(description="The phrases that the present tree lacks are shaded.")
    is_current: bool


class Argument(BaseModel):
    role: str
    start: int
    end: int
    text: str


class Predicate(BaseModel):
    head: int
    verb: str
    text: str
    arguments: list[Argument]
    negated: bool
    passive: bool
    mood: str


def view_sentence(
    entry: Entry, pattern: Pattern | None, undo: str | None, redo: str | None
) -> Sentence:
    tree, nodes, matches, svg = entry.tree, [], [], ""
    if entry.has_tree:
        figure = Figure(tree, functions=True, heads=_find_heads(tree))
        with suppress(ParserkerError):  # The search has said what is wrong with the pattern.
            if pattern and (matches := pattern.find(tree)):
                figure = Figure(tree, functions=True, heads=_find_heads(tree), pattern=pattern)
        nodes, svg = [*_describe_nodes(entry, figure)], to_svg([figure], interactive=True)
    return Sentence(
        id=entry.id,
        revision=entry.revision,
        row=make_row(entry, matches),
        lang=entry.lang,
        origin=escape_controls(tree.origin),
        tokens=[*tree.tokens],
        spaces=[*(tree.spaces or " " * len(tree.tokens))],
        words=tree.words,
        nodes=nodes,
        brackets=write_tree(tree, functions=True) if entry.has_tree else "",
        svg=svg,
        is_rtl=is_right_to_left(tree.text),
        is_given=entry.is_given,
        is_gone=entry.is_gone,
        undo=undo,
        redo=redo,
    )


def view_readings(current: Tree, readings: Sequence[tuple[Tree, float]]) -> Iterator[Reading]:
    def list_phrases(tree: Tree) -> list[tuple[int, int, str]]:
        return [(x.start, x.end, x.label * tree.is_labelled) for x in tree.phrases]

    known = list_phrases(current)
    for tree, probability in readings:
        figure = Figure(_without_doubts(tree), functions=True)
        shapes = (shape for shape in figure.shapes if shape.children)
        for shape, phrase in zip(shapes, list_phrases(tree), strict=True):
            shape.is_match = phrase not in known
        yield Reading(
            probability=probability,
            brackets=write_tree(tree, functions=True),
            svg=to_svg([figure]),
            is_current=list_phrases(tree) == known,
        )


def view_predicates(tree: Tree) -> Iterator[Predicate]:
    def quote(start: int, end: int) -> str:
        return tree.text[slice(*tree.locate(start, end))]

    for x in list_predicates(tree):
        verb = " ".join(tree.tokens[i] for i in sorted([x.head, *x.particles]))
        arguments = [
            Argument(role=y.role, start=y.start, end=y.end, text=quote(y.start, y.end))
            for y in x.arguments
        ]
        yield Predicate(
            head=x.head, verb=verb, text=x.text, arguments=arguments,
            negated=x.negated, passive=x.passive, mood=x.mood,
        )  # fmt: skip


def make_download(tree: Tree, kind: Kind, functions: bool, heads: bool) -> bytes:
    """The tree as a hand-out has it, with no mark of the parser's doubts."""
    if kind in ("tex", "mrg"):
        spelt = tree.spell_functions() if functions else tree
        return f"{to_forest(spelt) if kind == 'tex' else write_tree(spelt)}\n".encode()
    marked = _find_heads(tree) if heads else None
    figures = [Figure(_without_doubts(tree), functions=functions, heads=marked)]
    if kind == "svg":
        return to_svg(figures).encode()
    from ..render import pictures  # Typst is slow to import.

    return pictures.to_png(figures) if kind == "png" else pictures.to_pdf(figures)


def export_trees(entries: Iterable[Entry]) -> bytes:
    """A treebank, with a tree on each line."""
    return "".join(
        f"{write_tree(x.tree, functions=True)}\n" for x in entries if x.has_tree
    ).encode()


def _describe_nodes(entry: Entry, figure: Figure) -> Iterator[Node]:
    tree, tagged = entry.tree, dict(entry.said.tags)
    relations = find_relations(tree) if tree.arcs else [""] * len(tree.nodes)
    for i, (node, shape) in enumerate(zip(tree.nodes, figure.shapes, strict=True)):
        is_token = not tree.children[i]
        yield Node(
            start=node.start,
            end=node.end,
            parent=tree.parents[i],
            is_token=is_token,
            label=tree.labels[i],
            functions=[*node.functions],
            head=shape.head,
            relation=relations[i],
            probability=node.probability,
            is_doubtful=shape.is_doubtful,
            is_said=node.start in tagged if is_token else node[:2] in entry.said.chains,
        )


def _find_heads(tree: Tree) -> dict[Bounds, int]:
    if tree.arcs:
        return {node[:2]: head for node, head in zip(tree.nodes, find_heads(tree), strict=True)}
    return find_content_heads(tree) if tree.is_labelled else {}


def _without_doubts(tree: Tree) -> Tree:
    return replace(tree, phrases=tuple(x._replace(probability=1.0) for x in tree.phrases))
