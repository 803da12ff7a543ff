"""A sentence's dependencies in CoNLL-U."""

import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..analysis.tags import UNIVERSAL
from ..trees.heading import require_arcs
from ..trees.tree import Tree


class Written(NamedTuple):
    """A token as the text has it, and its words. German "zum" has two: "zu" and "dem"."""

    form: str
    words: Sequence[str]
    has_space: bool


def list_written(tree: Tree, ends_in_space: bool = True) -> list[Written]:
    """A tree's tokens, each as one word, in the spelling that the format allows."""
    forms = map(as_field, tree.tokens)
    spaces = [*map(bool, (tree.spaces or " " * len(tree.tokens))[:-1]), ends_in_space]
    return [Written(form, [form], space) for form, space in zip(forms, spaces, strict=True)]


def as_field(text: str) -> str:
    """Text in Unicode's composed form, with each run of white space as one space."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def to_conllu(tree: Tree, name: str, tokens: Sequence[Written]) -> str:
    """A sentence's lines and the blank one after them. The words of ``tokens`` are the tree's.

    FEATS and DEPS stay empty: the traits and roles are only a part of what those should hold.
    """
    text = "".join(token.form + " " * token.has_space for token in tokens).rstrip(" ")
    rows = ("\t".join(map(str, row)) for row in _list_rows(tree, tokens))
    return "\n".join([f"# sent_id = {name}", f"# text = {text}", *rows, "\n"])


def _list_rows(tree: Tree, tokens: Sequence[Written]) -> Iterator[tuple[object, ...]]:
    arcs, i = require_arcs(tree), 0
    has_own_tags = any(UNIVERSAL.get(tag) != tag for tag in tree.tags)
    for form, words, has_space in tokens:
        misc = "_" if has_space else "SpaceAfter=No"
        if len(words) > 1:
            yield f"{i + 1}-{i + len(words)}", form, *"_" * 7, misc
            misc = "_"
        for word in words:
            tags = arcs.pos[i], has_own_tags and as_field(tree.tags[i]) or "_"
            yield i + 1, word, "_", *tags, "_", arcs.heads[i] + 1, arcs.relations[i], "_", misc
            i += 1
