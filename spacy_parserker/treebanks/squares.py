"""Square brackets, as in textbooks, RSyntaxTree, and LaTeX's qtree and forest."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..trees.categories import WRAPPERS, names_phrase
from .graphs import BadTree, Node, Notation

_WORD = r"(?:\{(?:[^{}\n]|\{[^{}\n]*\})*+\}|\\.|[^\s\[\]])++"
# The start of a bracket, its end with qtree's label after it, or a word.
_ITEM = re.compile(rf"(\[)|(\])(?:\.(?=\w)({_WORD}))?|({_WORD})")
# Comments, an example's number, and the LaTeX around a tree.
_BETWEEN = re.compile(
    r"(?:[\s\ufeff\x1a]+|(?:[%#]|//).*|(?:\(?\d+[a-z]?[.)]|[a-z]\.)(?=\s)|\\Tree\b"
    r"|\\(?:begin|end|documentclass|usepackage)(?:\[[^\[\]\n]*\])?\{[^{}\n]*\}"
    r"|for tree=\{[^{}]*\},?)*+"
)
_NEXT_TREE = re.compile(r"\n(?=[\[\\])|\Z")
_ROOF = re.compile(rf"\\qroof(\{{[^{{}}\n]*\}})\.({_WORD})")
_OPTIONS = re.compile(r"\\edge\[\w*\] *;|, *(?:roof|triangle|(?:tier|name)=\w+)(?= *[],\[\n])")
_LATEX = re.compile(r"\\([^a-zA-Z])|\\[a-zA-Z]+|[{}]|\$(?=[^$]*\$)|(?<=.)\$$")
_SIGNS = {r"\textbackslash": "\\", r"\textasciicircum": "^", r"\textasciitilde": "~"}
_SIGNS |= {r"\textless": "<", r"\textgreater": ">", r"\textbar": "|"}
# Phrases of X-bar theory, such as TP, vP, NegP and N'.
_X_BAR = re.compile(r"(?:T|[A-Z]?[a-z]+)P|[A-Za-z]+['′’]")
_OPENING = re.compile(
    rf"(?:\[\s*)?\[\s*({_WORD})((?:\\.|[^\[\]])*+)(\]?)\s*(?:\[\s*({_WORD})\s*([^\s\]])?|\Z)"
)


class _Bracket(NamedTuple):
    items: list["str | _Bracket"]  # The first may be its label.
    after: list[str]  # A label that follows its end.


def begins_square(text: str) -> bool:
    return text.startswith("[", _skip(text, 0))


def is_square(head: str) -> bool:
    """Prose may begin with a bracket too, as in "[Laughter] Thank you", but not with two labels."""
    start = _skip(head, 0)
    if re.search(r"^[ \t]*\\(Tree|begin\{forest\})", head[:start], re.MULTILINE):
        return True
    found = _OPENING.match(head, start)
    if not found:
        return False
    outer, words, closed, inner, more = (part or "" for part in found.groups())
    outer, inner, words = _clean_label(outer), _clean_label(inner), words.strip()
    if closed:
        return bool(words) and _is_phrase(outer) and (not inner or _is_phrase(inner))
    if _is_phrase(outer) or outer and outer in WRAPPERS:
        return not words or bool(more) and inner[:1].isalpha()
    return not words and bool(more) and outer.isalpha() and inner[:1].isupper()


def _skip(text: str, position: int) -> int:
    between = _BETWEEN.match(text, position)
    return between.end() if between else position


def _split(text: str, source: str) -> Iterator[tuple[int, tuple[_Bracket | str, str]]]:
    """Each tree or its problem, and its style. After a problem, go on at an unindented bracket."""
    style = _find_style(text)
    if style == "qtree":
        text = _ROOF.sub(r"[.\2 ^\1 ]", text).replace("\\1", "'")
    text = _OPTIONS.sub("", text) if style else text
    end, line, counted, ran_out = 0, 1, 0, False
    while (start := _skip(text, end)) < len(text):
        line, counted = line + text.count("\n", counted, start), start
        # Once a tree has run on to the end of the text, the others must not.
        tree, end = _scan(text, start, _find_next(text, start) if ran_out else len(text))
        if isinstance(tree, str):
            ran_out, end = ran_out or end == len(text), _find_next(text, start)
        yield line, (tree, style)


def _find_style(text: str) -> str:
    """qtree has a dot before each label, and forest a bracket round each word."""
    if re.search(r"\[\.\w|\\Tree", text):
        return "qtree"
    innermost = re.findall(r"\[([^\[\]]+)\]", text)
    bare = sum(len(each.split()) == 1 or each.endswith("roof") for each in innermost)
    return "forest" if "{forest}" in text or 2 * bare > len(innermost) else ""


def _find_next(text: str, start: int) -> int:
    return next(_NEXT_TREE.finditer(text, start)).start()


def _scan(text: str, start: int, limit: int) -> tuple[_Bracket | str, int]:
    path: list[_Bracket] = []
    for item in _ITEM.finditer(text, start, limit):
        opening, closing, label, word = item.groups()
        if opening:
            path.append(_Bracket([], []))
        elif not path:
            return f"{item[0]!r:.40} is outside any tree. Remove it, or add a '['.", start
        elif closing:
            path[-1].after.append(label or "")
            if len(path) == 1:
                return path[0], item.end()
            path[-2].items.append(path[-1])
            path.pop()
        else:
            path[-1].items.append(word)
    return "the tree that starts here is never closed. Add a ']'.", limit


def _list_nodes(written: tuple[_Bracket | str, str]) -> Iterator[Node]:
    root, style = written
    if isinstance(root, str):
        raise BadTree(root)
    waiting: list[tuple[str | _Bracket, int | None]] = [(root, None)]
    name = 0
    while waiting:
        (item, parent), name = waiting.pop(), name + 1
        if isinstance(item, str):
            yield Node(name, parent, "", word=item)
            continue
        label, items = _read_bracket(item, style)
        words = [each for each in items if isinstance(each, str)]
        if label and len(words) == len(items) and not (_is_phrase(label) or _has_roof(item)):
            yield Node(name, parent, label, word=" ".join(words))
        else:
            yield Node(name, parent, label or "X" * (parent is not None and len(items) > 1))
            waiting += ((each, name) for each in reversed(items))


def _read_bracket(bracket: _Bracket, style: str) -> tuple[str, list[str | _Bracket]]:
    """Its label, and its words and brackets. A bracket that is only a word counts as that word."""
    items, label = bracket.items, bracket.after[0]
    if items and isinstance(items[0], str) and (style != "qtree" or items[0].startswith(".")):
        label, items = items[0], items[1:]
    found: list[str | _Bracket] = []
    for item in items:
        if isinstance(item, _Bracket) and not _is_text(item, style):
            found.append(item)
        else:
            for word in [item] if isinstance(item, str) else map(str, item.items):
                found += _clean(word.removeprefix("^"), style).split()
    return _clean_label(label), found


def _is_text(bracket: _Bracket, style: str) -> bool:
    """Whether a bracket has words and no label, as forest's leaves have."""
    items = bracket.items
    if style == "qtree" or not all(isinstance(item, str) for item in items):
        return False
    label = _clean_label(str(items[0])) if len(items) == 1 else ""
    return style == "forest" or not (label in ("", "C", "D", "T") or _is_phrase(label))


def _has_roof(bracket: _Bracket) -> bool:
    return any(isinstance(item, str) and "^" in (item[0], item[-1]) for item in bracket.items[:2])


def _clean(word: str, style: str) -> str:
    if style:
        return _LATEX.sub(lambda found: found[1] or _SIGNS.get(found[0], ""), word)
    return re.sub(r"\\([\[\]])", r"\1", word).replace("<>", " ")


def _clean_label(label: str) -> str:
    """A label less qtree's dot, a roof's caret and an index, as in .NP, NP^ and NP_i."""
    label = label if re.fullmatch(r"\w*\$\W?", label) else _LATEX.sub(r"\1", label)
    return re.sub(r"^[._^](?=.)|(?<=.)(\^|_[a-z\d]_?)$", "", label)


def _is_phrase(label: str) -> bool:
    return names_phrase(label) or bool(_X_BAR.fullmatch(label))


SQUARE = Notation(_split, _list_nodes)
