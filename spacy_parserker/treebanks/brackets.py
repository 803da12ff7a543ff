"""Penn bracket notation, in and out."""

import re
import warnings
from collections.abc import Container, Iterator
from itertools import chain, islice

from ..errors import Message, Option, ParserkerError, ParserkerWarning, check_setting
from ..trees.categories import split_label
from ..trees.spelling import escape, unescape
from ..trees.tree import Phrase, Tree
from .building import TreeBuilder
from .dialects import find_dialect
from .scanning import Scanner

MAX_DEPTH = 10_000
_SAMPLE = 50  # This many trees tell how a text writes its words.
_WRITTEN = re.compile(r"\(([^ ()]+) (?:([^ ()]+)\))?|\)|([^ ()]+)")


def write_tree(tree: Tree, functions: bool = False) -> str:
    """The tree on one line. With ``functions``, labels have their function tags, as in NP-SBJ."""
    opening, closing = [""] * len(tree.tokens), [0] * len(tree.tokens)
    for phrase in tree.bracketed.phrases:
        label = phrase.whole_label if functions else phrase.label
        opening[phrase.start] += f"({escape(label)} "
        closing[phrase.end - 1] += 1
    leaves = (
        f"({escape(tag)} {escape(token)})" if tag else escape(token)
        for token, tag in zip(tree.tokens, tree.tags, strict=True)
    )
    parts = zip(opening, leaves, closing, strict=True)
    return " ".join(before + leaf + ")" * after for before, leaf, after in parts) or "(X )"


def read_back(line: str, functions: bool = False, untagged: Container[int] = ()) -> Tree:
    """A tree that ``write_tree`` wrote. Every leaf is a token, whatever it looks like.

    untagged: the positions of the tokens that had no tag, as (NP it) does not show.
    """
    tokens: list[str] = []
    tags: list[str] = []
    opened: list[list] = []  # Each phrase's start, end and label.
    path: list[list] = []
    for label, token, bare in _WRITTEN.findall(line):
        if token or bare:
            if label and len(tokens) in untagged:
                opened.append([len(tokens), len(tokens) + 1, label])
            tags.append("" if len(tokens) in untagged else label)
            tokens.append(unescape(token or bare))
        elif label:
            opened.append([len(tokens), 0, label])
            path.append(opened[-1])
        else:
            path.pop()[1] = len(tokens)
    phrases = (
        Phrase(start, end, *(split_label(label) if functions else (label, ())))
        for start, end, label in opened
        if start < end
    )
    return Tree(tuple(tokens), tuple(tags), tuple(phrases))


def read_trees(
    text: str,
    source: str = "<text>",
    max_depth: int = MAX_DEPTH,
    *,
    skip_bad: bool = False,
    word_lemma: bool = False,
) -> Iterator[Tree]:
    """Each tree in the text, less its traces, its annotations and a root that only wraps it.

    skip_bad: warn of a tree that cannot be read, and give a failed tree in its place.
    word_lemma: each leaf is a word, a hyphen and a lemma, as in hét-heita.
    """
    check_setting("max_depth", max_depth, max_depth >= 1, "1 or more")
    scanned = iter(Scanner(text, max_depth))
    sample = list(islice(scanned, _SAMPLE))
    dialect = find_dialect(text, [each.root for each in sample if each.root])
    for line, root, problem, _ in chain(sample, scanned):
        origin = f"{source}, line {line}"
        if problem:
            report_bad_tree(Message(f"{origin}: ", problem), skip_bad)
            yield Tree((), (), (), origin, failed=True)
        else:
            yield TreeBuilder(dialect, word_lemma).build(root, origin)


def report_bad_tree(message: str | Message, skip_bad: bool) -> None:
    """Raise the message, or warn with it if bad trees are to be skipped."""
    if not skip_bad:
        raise ParserkerError(
            message, " To read a file's other trees, add ", Option("skip_bad_trees", True), "."
        )
    warnings.warn(ParserkerWarning("Skipping a tree. ", message), stacklevel=1)
