"""From nested brackets to a Tree."""

import re
from collections.abc import Iterator
from itertools import takewhile, zip_longest
from typing import Any

from ..trees.categories import WRAPPERS, clean_tag, names_phrase, split_label
from ..trees.spelling import unescape
from ..trees.tree import Phrase, Tree
from .dialects import FAILURE, Dialect, Leaves, holds_phrase, is_innermost
from .scanning import Bracket

_ESCAPED_BRACKET = re.compile(r"\\([()])")


class TreeBuilder:
    """Builds one tree. With ``word_lemma``, each word is followed by a hyphen and its lemma."""

    def __init__(self, dialect: Dialect, word_lemma: bool = False) -> None:
        self._dialect, self._word_lemma = dialect, word_lemma
        self._tokens: list[str] = []
        self._tags: list[str] = []
        self._left_out = False  # Something was read that is not text, so no parser failed here.

    def build(self, root: Bracket, origin: str) -> Tree:
        spans: list[Bracket] = []  # Each phrase's start, end and label.
        path: list[tuple[Bracket, Iterator[Any], Bracket]] = [([], iter([root]), [0, 0])]
        is_labelled = self._dialect.leaves is not Leaves.UNLABELLED
        is_tagged = self._dialect.leaves is Leaves.TAGGED
        while path:
            parent, items, span = path[-1]
            for item in items:
                if isinstance(item, str):
                    is_sign = item == "*" and len(parent) > 2  # An empty * has its own bracket.
                    self._add_word(item, None if is_sign else parent[0], "")
                elif not is_labelled:
                    spans.append([len(self._tokens), 0, ""])
                    path.append((item, filter(None, item), spans[-1]))
                    break
                elif self._dialect.is_annotation(item, parent):
                    self._left_out = True
                elif is_tagged and len(item) == 2 and isinstance(item[1], str):  # The usual leaf.
                    self._add_word(item[1], item[0], clean_tag(item[0]))
                elif is_tagged and _holds_raw_brackets(item):
                    self._add_word(f"({item[1][0]})", None, clean_tag(item[0]))
                elif (is_tagged and isinstance(item[-1], list)) or not self._add_leaf(item, parent):
                    spans.append([len(self._tokens), 0, item[0]])
                    path.append((item, iter(item[1:]), spans[-1]))
                    break
            else:
                span[1] = len(self._tokens)
                path.pop()
        phrases = [Phrase(start, end, *split_label(x)) for start, end, x in spans if start < end]
        failed = not self._tokens and not self._left_out
        return Tree(tuple(self._tokens), tuple(self._tags), _unwrap(phrases), origin, failed)

    def _add_leaf(self, bracket: Bracket, parent: Bracket) -> bool:
        """Add a bracket's token. False if the bracket is a phrase."""
        leaves, (label, *items) = self._dialect.leaves, bracket
        if not items:
            if label and not any(map(str.isalnum, label)):  # Bare punctuation is its own tag.
                self._add_word(label, parent[0] if len(parent) == 2 else "", label)
            elif leaves is Leaves.BRACKETED and label not in ("", FAILURE) and parent:
                self._add_word(label, parent[0], "")
            return True
        if leaves is Leaves.BRACKETED and len(items) == 1 and isinstance(items[0], list):
            if not (is_innermost(items[0]) and items[0][0] not in ("", FAILURE)):
                return False
            words = items[0]
        elif leaves is Leaves.NOTES and isinstance(items[0], str):
            words = list(takewhile(lambda item: isinstance(item, str), items))
        elif leaves is Leaves.UNTAGGED or not is_innermost(bracket):
            return False
        elif len(items) == 1:
            words = items
        elif leaves is Leaves.LEMMAS:
            self._add_word(" ".join(items[: len(items) // 2]), None, clean_tag(label))
            return True
        elif leaves is Leaves.SINGLE or holds_phrase(bracket, parent):
            return False
        else:  # A few of Floresta's leaves have features left in, as in (H+prop' M S} Lisboa).
            words = items[-1:] if items[-2].endswith("}") else items
        self._add_word(" ".join(words), label, clean_tag(label))
        return True

    def _add_word(self, word: str, under: str | None, tag: str) -> None:
        """``under`` is the label over it, or None if it is known to be no empty element."""
        if word[0] in "*0" and under is not None and self._dialect.is_empty(under, word):
            self._left_out = True
            return
        if not word.isalnum():
            word = _drop_lemma(word) if self._word_lemma else word
            word = unescape(_ESCAPED_BRACKET.sub(r"\1", word))
        self._tokens.append(word)
        self._tags.append(tag)


def _holds_raw_brackets(bracket: Bracket) -> bool:
    """Whether a tag is over a token such as (a) or (3), and not over an empty phrase."""
    if len(bracket) != 2 or len(bracket[1]) != 1 or holds_phrase(bracket, bracket):
        return False
    return bracket[1][0].isalnum() and not names_phrase(bracket[1][0])


def _drop_lemma(leaf: str) -> str:
    """A word with hyphens of its own has them in its lemma too, so the middle one is the cut."""
    cuts = [i for i, character in enumerate(leaf[1:-1], 1) if character == "-"]
    return leaf[: cuts[len(cuts) // 2]] if cuts else leaf


def _unwrap(phrases: list[Phrase]) -> tuple[Phrase, ...]:
    """Drop a root that only wraps the tree, and any other bracket with no label that adds nothing.

    A wrapper with several children is named ROOT, and such a bracket further in is named X.
    """
    kept: list[Phrase] = []
    for phrase, following in zip_longest(phrases, phrases[1:], fillvalue=Phrase(0, 0, "")):
        if phrase.label and (kept or phrase.label not in WRAPPERS):
            kept.append(phrase)
        elif phrase.end - phrase.start > 1 and phrase[:2] != following[:2]:
            kept.append(Phrase(phrase.start, phrase.end, "X" if kept else "ROOT"))
    return tuple(kept)
