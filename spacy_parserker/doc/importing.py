"""Trees that users already have, as Docs. No model is loaded."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..errors import ParserkerError
from ..treebanks import penn
from ..treebanks.brackets import MAX_DEPTH
from ..treebanks.nltk_trees import from_nltk
from ..treebanks.reading import read_string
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
    return to_doc(found[0], vocab, prefix)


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
        token.set_morph(features)
    write_records(doc, prefix, [make_record(tree, doc[:], [*doc])])
    return doc
