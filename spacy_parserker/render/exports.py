"""A tree in the forms that other programs take."""

import json
from collections.abc import Mapping
from typing import Any

from ..trees.tree import Bounds, Tree, join_functions, spell_code
from .text import visible

_LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
)


def to_json(
    tree: Tree,
    at: int = 0,
    functions: bool = False,
    more: Mapping[Bounds, dict[str, Any]] | None = None,
) -> dict[str, Any]:
    """Nested values, with a level for each span. ``at`` is where the first token starts.

    more: further values for each span.
    """
    nodes: dict[Bounds, Any] = {
        x: _describe(tree, x, at, functions) | (more[x] if more else {}) | {"children": []}
        for x in tree.chains
    }
    for span, inner in tree.inner_spans.items():
        nodes[span]["children"] += [nodes[child] for child in inner]
    return next(iter(nodes.values()), {})


def dump_deep(value: dict[str, Any]) -> str:
    """``json.dumps`` at any depth. Python's own fails on a tree some hundreds of levels deep."""
    parts: list[str] = []
    waiting: list[tuple[str, Any]] = [("", value)]  # Some text, and the value that follows it.
    while waiting:
        text, item = waiting.pop()
        if isinstance(item, dict | list) and item:
            is_list = isinstance(item, list)
            keys = ("" if is_list else f"{json.dumps(key)}: " for key in item)
            leads = (f", {key}" if i else key for i, key in enumerate(keys))
            inner = zip(leads, item if isinstance(item, list) else item.values(), strict=True)
            waiting += [("]" if is_list else "}", ...), *reversed([*inner])]
            parts.append(text + ("[" if is_list else "{"))
        else:
            parts.append(text if item is ... else text + json.dumps(item))
    return "".join(parts)


def to_forest(tree: Tree) -> str:
    """The tree for LaTeX's forest package, on one line."""
    opening, closing = [""] * len(tree.tokens), [1 + bool(tag) for tag in tree.tags]
    for phrase in tree.bracketed.phrases:
        opening[phrase.start] += _open(phrase.label)
        closing[phrase.end - 1] += 1
    tags = (tag and _open(tag) for tag in tree.tags)
    parts = zip(opening, tags, tree.tokens, closing, strict=True)
    body = " ".join(before + tag + _open(word) + "]" * n for before, tag, word, n in parts)
    return rf"\begin{{forest}} {body or '[]'} \end{{forest}}"


def to_binary(tree: Tree) -> dict[str, list[Any]]:
    """A binary tree. The n tokens are nodes 0 to n - 1; ``children[i]`` are under n + i.

    A node with more children is split from the left, but joins its closing marks last.
    """
    labels, numbers = [*tree.tags], {span: span[0] for span in tree.chains}
    children: list[list[int]] = []

    def join(left: int, right: int) -> int:
        children.append([left, right])
        labels.append("")
        return len(labels) - 1

    for span, inner in reversed(tree.inner_spans.items()):
        if inner:
            last = max((k for k, x in enumerate(inner) if tree.is_constituent(*x)), default=0)
            numbers[span] = numbers[inner[last]]
            for child in reversed(inner[:last]):
                numbers[span] = join(numbers[child], numbers[span])
            for child in inner[last + 1 :]:
                numbers[span] = join(numbers[span], numbers[child])
        if len(chain := tree.chains[span]) > 1 or inner:
            labels[numbers[span]] = chain[0].label or "X"
    return {"tokens": [*tree.tokens], "children": children, "labels": labels}


def _describe(tree: Tree, span: Bounds, at: int, functions: bool) -> dict[str, Any]:
    (start, end), chain, first = tree.locate(*span), tree.chains[span], span[0]
    top, tags = chain[0], join_functions(node.functions for node in chain)
    return {
        "start": at + start,
        "end": at + end,
        "label": top.label if tree.is_labelled else spell_code(top.code, tree.bits),
        "labels": [node.label for node in chain if node.label and tree.is_labelled],
        **({"functions": [*tags]} if functions else {}),
        "code": top.code,
        "probability": round(top.probability, 6) if tree.is_constituent(*span) else None,
        **({"text": tree.tokens[first], "tag": tree.tags[first]} if span[1] == first + 1 else {}),
    }


def _open(text: str) -> str:
    """The start of a node. In braces, commas and brackets mean nothing to forest."""
    return f"[{{{visible(text).translate(_LATEX)}}}"
