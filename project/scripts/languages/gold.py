"""Constituency treebanks of other languages, for measuring. No shipped model learns from them."""

import random
import shutil
import warnings
from itertools import accumulate
from pathlib import Path

from spacy_parserker.errors import ParserkerWarning
from spacy_parserker.treebanks.penn import read_treebank
from spacy_parserker.trees.punctuation import is_word
from spacy_parserker.trees.tree import Phrase, Tree

from ..assets import find_files

# Each one's folder among NLTK's corpora, its files, their encoding, and the fewest words scored.
TREEBANKS = {
    "Dutch": ("alpino", "alpino.xml", "utf-8", 2),
    "Portuguese": ("floresta", "*.ptb", "latin-1", 2),
    "Spanish": ("cess_esp", "*.tbf", "latin-1", 2),
    "Chinese": ("sinica_treebank", "parsed", "utf-8", 8),
}
MOST_WORDS = 50
SPELLINGS = {"-Fpa-": "(", "-Fpt-": ")", "-fe-": '"'}


def read_gold(nltk: Path, language: str, half: str, draw: int = 0) -> list[Tree]:
    """A treebank's first half is "dev", and its second "test". ``draw`` takes so many of it."""
    name, pattern, encoding, fewest = TREEBANKS[language]
    if (archive := nltk / f"{name}.zip").is_file() and not (nltk / name).is_dir():
        shutil.unpack_archive(archive, nltk)
    files = find_files(nltk / name, pattern, "nltk")
    with warnings.catch_warnings(action="ignore", category=ParserkerWarning):
        trees = read_treebank(files, encoding=encoding, skip_bad=True)
    middle = len(trees) // 2
    chosen = map(split_compounds, trees[:middle] if half == "dev" else trees[middle:])
    kept = [tree for tree in chosen if fewest <= _count_words(tree) <= MOST_WORDS]
    return random.Random(0).sample(kept, min(draw, len(kept))) if draw else kept


def split_compounds(tree: Tree) -> Tree:
    """A token such as "Buenos_Aires" becomes its words, with no phrase of their own."""
    parts = [SPELLINGS.get(x, x).replace("_", " ").split() or [x] for x in tree.tokens]
    at = [0, *accumulate(map(len, parts))]
    tags = (tag for tag, words in zip(tree.tags, parts, strict=True) for _ in words)
    phrases = (Phrase(at[start], at[end], label) for start, end, label, *_ in tree.phrases)
    return Tree(tuple(word for words in parts for word in words), tuple(tags), tuple(phrases))


def _count_words(tree: Tree) -> int:
    return sum(is_word(x) and tag != "PU" for x, tag in zip(tree.tokens, tree.tags, strict=True))
