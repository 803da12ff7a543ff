"""Trees that users already have, as Docs. No model is loaded."""

from dataclasses import replace
from itertools import zip_longest
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ..errors import ParserkerError
from ..treebanks import penn
from ..treebanks.brackets import MAX_DEPTH
from ..treebanks.nltk_trees import from_nltk
from ..treebanks.reading import read_string
from ..trees.spelling import plain
from ..trees.tree import Tree
from . import extensions
from .placing import make_record
from .records import write_records

if TYPE_CHECKING:
    import nltk


def read_treebank(
    path: str | PathLike[str],
    vocab: Vocab,
    *,
    encoding: str = "utf-8",
    input_format: str | None = None,
    skip_bad_trees: bool = False,
    word_lemma: bool = False,
    max_depth: int = MAX_DEPTH,
    prefix: str = "",
) -> list[Doc]:
    """A Doc of one sentence for each tree in a file or a folder."""
    _prepare(vocab, prefix)
    trees = penn.read_treebank(
        [Path(path)],
        kind=input_format,
        encoding=encoding,
        max_depth=max_depth,
        skip_bad=skip_bad_trees,
        word_lemma=word_lemma,
    )
    return [to_doc(tree, vocab, prefix) for tree in trees]


def from_tree(
    tree: "str | nltk.Tree",
    vocab: Vocab,
    *,
    word_lemma: bool = False,
    max_depth: int = MAX_DEPTH,
    prefix: str = "",
) -> Doc:
    """A Doc of one sentence, from a bracketed string or an ``nltk.Tree``."""
    _prepare(vocab, prefix)
    return to_doc(_read_one_tree(tree, word_lemma, max_depth), vocab, prefix)


def set_tree(
    sentence: Span | Doc,
    tree: "str | nltk.Tree",
    *,
    word_lemma: bool = False,
    max_depth: int = MAX_DEPTH,
    prefix: str = "",
) -> None:
    """Put a bracketed string or an ``nltk.Tree`` on a sentence, in place of any tree it has."""
    # Reading a treebank needs neither of these, and they import a part of the model.
    from .replacing import check_sentence, replace_tree
    from .sentences import DocSentence

    if not isinstance(sentence, Span | Doc) or not len(sentence):
        raise ParserkerError("This takes one sentence. Give it a Span, such as one from doc.sents.")
    span = sentence[:]
    extensions.register(prefix)
    check_sentence(span, prefix)
    own, found = (
        DocSentence(span.doc, span.start, span.end),
        _read_one_tree(tree, word_lemma, max_depth),
    )
    for number, pair in enumerate(zip_longest(found.tokens, own.tokens, fillvalue=""), 1):
        if plain(pair[0]) != plain(pair[1]):
            theirs, ours = (repr(token[:40]) if token else "missing" for token in pair)
            raise ParserkerError(
                f"Token {number} is {theirs} in the tree, and {ours} in the sentence. Give the "
                "tree the sentence's tokens, or make a new Doc of it with from_tree."
            )
    replace_tree(own, replace(found, tokens=tuple(own.tokens)), prefix)


def _read_one_tree(tree: "str | nltk.Tree", word_lemma: bool, max_depth: int) -> Tree:
    if isinstance(tree, str):
        found = list(read_string(tree, "The tree", max_depth=max_depth, word_lemma=word_lemma))
    elif isinstance(tree, list) and hasattr(tree, "label"):
        found = [from_nltk(tree, word_lemma)]
    else:
        raise ParserkerError(f"This takes a string or an nltk.Tree, not a {type(tree).__name__}.")
    found = [each for each in found if each.tokens]
    if len(found) != 1:
        raise ParserkerError(
            f"This takes one tree that has a word, not {len(found)}. For a file, use read_treebank."
        )
    return found[0]


def _prepare(vocab: Vocab, prefix: str) -> None:
    if not isinstance(vocab, Vocab):
        raise ParserkerError(f"vocab is a {type(vocab).__name__}. Give a Vocab, as in nlp.vocab.")
    extensions.register(prefix)


def to_doc(tree: Tree, vocab: Vocab, prefix: str) -> Doc:
    """A Doc that holds a tree, with spaces between its tokens."""
    others = len(tree.tokens) - 1
    spaces = [True] * others + [False]
    firsts: list[int | None] = [True, *[False] * others]
    doc = Doc(vocab, words=[*tree.tokens], spaces=spaces, tags=[*tree.tags], sent_starts=firsts)
    attributes = tree.attributes or {}
    for token, lemma in zip(doc, attributes.get("lemma", ()), strict=False):
        token.lemma_ = lemma
    for token, features in zip(doc, attributes.get("morph", ()), strict=False):
        token.set_morph(features)  # type: ignore[attr-defined]
    write_records(doc, prefix, [make_record(tree, doc[:], [*doc])])
    return doc
