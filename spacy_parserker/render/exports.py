"""A tree in the forms that other programs take."""

import json
from typing import Any

from ..trees.parse import Item, Parse
from ..trees.tree import join_functions
from .text import visible

_LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
)


def to_json(parse: Parse, functions: bool = False) -> dict[str, Any]:
    nodes: list[dict[str, Any]] = [
        _fields(parse, item, functions) | {"children": []} for item in parse.items
    ]
    for node, parent in zip(nodes[1:], parse.parents[1:], strict=True):
        nodes[parent]["children"].append(node)
    return nodes[0] if nodes else {}


def to_json_line(parse: Parse, functions: bool = False) -> str:
    """``json.dumps(to_json(parse))``, but at any depth."""
    parts = []
    for item, closed in parse.walk():
        parts += [json.dumps(_fields(parse, item, functions))[:-1], ', "children": [']
        parts += ["]}" * closed, ", " if closed else ""]
    return "".join(parts[:-1]) or "{}"


def to_forest(parse: Parse) -> str:
    """The tree for LaTeX's forest package, on one line."""
    tree = parse.tree()
    opening, closing = [""] * len(tree.tokens), [1 + bool(tag) for tag in tree.tags]
    for start, end, label, *_ in tree.phrases:
        opening[start] += _open(label)
        closing[end - 1] += 1
    tags = (tag and _open(tag) for tag in tree.tags)
    parts = zip(opening, tags, tree.tokens, closing, strict=True)
    body = " ".join(before + tag + _open(word) + "]" * n for before, tag, word, n in parts)
    return rf"\begin{{forest}} {body or '[]'} \end{{forest}}"


def to_binary(parse: Parse) -> dict[str, list[Any]]:
    """A binary tree. The n tokens are nodes 0 to n - 1; ``children[i]`` are under n + i.

    A node with more children is split from the left, but joins its closing marks last.
    """
    items, n = parse.items, len(parse.tokens)
    labels = [token.tag for token in parse.tokens]
    children: list[list[int]] = []
    numbers = [item.first for item in items]

    def join(left: int, right: int) -> int:
        children.append([left, right])
        labels.append("")
        return n + len(children) - 1

    for i in reversed(range(len(items))):
        if own := parse.children[i]:
            last = max((k for k, child in enumerate(own) if items[child].node), default=0)
            numbers[i] = numbers[own[last]]
            for child in reversed(own[:last]):
                numbers[i] = join(numbers[child], numbers[i])
            for child in own[last + 1 :]:
                numbers[i] = join(numbers[i], numbers[child])
        if items[i].chain:
            labels[numbers[i]] = items[i].chain[0]
    return {"tokens": [t.text for t in parse.tokens], "children": children, "labels": labels}


def _fields(parse: Parse, item: Item, functions: bool) -> dict[str, Any]:
    (start, end), node = parse.bounds(item), item.node
    return {
        "start": start,
        "end": end,
        "label": node.label if node else "",
        "labels": [*node.labels] if node else [],
        **({"functions": [*join_functions(node.functions if node else ())]} if functions else {}),
        "code": node and node.code,
        "probability": node and round(node.probability, 6),
        **({"text": item.token.text, "tag": item.token.tag} if item.token else {}),
    }


def _open(text: str) -> str:
    """The start of a node. In braces, commas and brackets mean nothing to forest."""
    return f"[{{{visible(text).translate(_LATEX)}}}"
