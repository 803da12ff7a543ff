"""Penn bracket notation, in and out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..errors import ParserkerError, check_setting
from .spelling import escape, unescape
from .tree import Phrase, Tree

MAX_DEPTH = 10_000
_WRAPPERS = {"", "TOP", "ROOT"}
_COMMENTS = ("#", "*x*", "%", ";", "//")
# A tagged token, an opening bracket with its label, a closing one, or a token with no tag.
_ITEM = re.compile(r"\(\s*([^\s()]+)\s+([^\s()]+)\s*\)|\(\s*([^\s()]*)|\)|[^\s()]+", re.ASCII)
_CATEGORY = re.compile(r"[^\W_]+")


def write_tree(tree: Tree) -> str:
    """The tree on one line."""
    opening, closing = [""] * len(tree.tokens), [0] * len(tree.tokens)
    for start, end, label in tree.phrases:
        opening[start] += f"({escape(label)} "
        closing[end - 1] += 1
    leaves = (
        f"({escape(tag)} {escape(token)})" if tag else escape(token)
        for token, tag in zip(tree.tokens, tree.tags, strict=True)
    )
    parts = zip(opening, leaves, closing, strict=True)
    return " ".join(before + leaf + ")" * after for before, leaf, after in parts) or "(X )"


def read_trees(text: str, source: str = "<text>", max_depth: int = MAX_DEPTH) -> Iterator[Tree]:
    """Each tree in the text, less its traces, its function tags and a root that only wraps it."""
    check_setting("max_depth", max_depth, max_depth >= 1, "1 or more")

    def refuse(position: int, problem: str) -> ParserkerError:
        line = text.count("\n", 0, position) + 1
        return ParserkerError(f"{source}, line {line}: {problem}")

    tree, began, position, line = _Builder(), 0, 0, 1
    while item := _ITEM.search(text, position):
        tag, token, label = item.groups()
        position = item.end()
        if not tree.path and item[0][0] == "(":
            began, line = item.start(), line + text.count("\n", began, item.start())
        if tag:
            tree.add_token(tag, token)
        elif label is not None:
            if label in _WRAPPERS and any(p.label not in _WRAPPERS for p in tree.phrases[:2]):
                raise refuse(began, "the tree that starts here is never closed. Add a ')'.")
            if len(tree.path) >= max_depth:
                problem = f"this tree is nested over {max_depth} deep. Raise --max-depth."
                raise refuse(began, problem)
            tree.open(label)
        elif tree.path:
            tree.close() if item[0] == ")" else tree.add_token("", item[0])
        elif not item[0].strip("\ufeff").strip():  # Joined files have byte-order marks inside.
            continue
        elif item[0].startswith(_COMMENTS):
            position = text.find("\n", position) + 1 or len(text)
            continue
        elif item[0] == ")":
            raise refuse(item.start(), "a ')' closes nothing. Remove it, or add its '('.")
        else:
            problem = f"{item[0][:30]!r} is outside any tree. Give a file of bracketed trees."
            raise refuse(item.start(), problem)
        if not tree.path:
            if any(tree.tags) and not all(tree.tags):
                untagged = tree.tokens[tree.tags.index("")]
                raise refuse(began, f"in this tree {untagged!r} has no tag. Write (TAG token).")
            yield tree.finish(f"{source}, line {line}")
            tree = _Builder()
    if tree.path:
        raise refuse(began, "the tree that starts here is never closed. Add a ')'.")


@dataclass
class _Builder:
    tokens: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    phrases: list[Phrase] = field(default_factory=list)
    path: list[int] = field(default_factory=list)  # The phrases that are still open.

    def add_token(self, tag: str, token: str) -> None:
        if tag != "-NONE-":
            self.tags.append(tag)
            self.tokens.append(unescape(token))

    def open(self, label: str) -> None:
        category = _CATEGORY.match(label)
        self.path.append(len(self.phrases))
        self.phrases.append(Phrase(len(self.tokens), -1, category[0] if category else label))

    def close(self) -> None:
        index = self.path.pop()
        self.phrases[index] = self.phrases[index]._replace(end=len(self.tokens))

    def finish(self, origin: str) -> Tree:
        phrases = [phrase for phrase in self.phrases if phrase.start < phrase.end]
        while phrases and phrases[0].label in _WRAPPERS:
            if len(self.tokens) > 1 and (len(phrases) == 1 or phrases[1][:2] != phrases[0][:2]):
                phrases[0] = phrases[0]._replace(label="ROOT")  # It has several children.
                break
            del phrases[0]
        return Tree(tuple(self.tokens), tuple(self.tags), tuple(phrases), origin)
