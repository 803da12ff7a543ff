"""Corpus readers: raw text for training, and bracketed trees for scoring or teaching."""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training import Example
from spacy.util import registry

from ..corpus.streaming import make_docs
from ..doc.references import reference_doc
from ..doc.sentences import split_sentences
from ..doc.texts import sentence_doc
from ..documents.reading import Reading, find_format, read_documents
from ..errors import Option, ParserkerError, ParserkerWarning, check_setting
from ..files import list_files, plain_suffix
from ..learning.trainer import MAX_WORDS
from ..model.sentence import Sentence
from ..treebanks import penn
from ..trees.tree import Tree

Reader = Callable[[Language], Iterator[Example]]
ORIGIN, ARCS = "origin", "arcs"  # The keys of those parts of a tree, in its reference's user_data.
PLAIN_SUFFIXES = {"", ".txt", ".text", ".md"}


@registry.readers("spacy-parserker.Text.v1")
def make_text_reader(
    path: str,
    encoding: str = "utf-8",
    lines: bool = False,
    min_words: int = 3,
    max_words: int = 40,
    input_format: str | None = None,
    field: str = "text",
    skip_bad_trees: bool = False,
    word_lemma: bool = False,
) -> Reader:
    check_setting("min_words", min_words, min_words >= 1, "1 or more")
    valid = min_words <= max_words <= MAX_WORDS
    check_setting("max_words", max_words, valid, f"between min_words and {MAX_WORDS}")
    reading = Reading(
        encoding, input_format or None, field, lines, False, skip_bad_trees, word_lemma
    )
    return partial(_text_examples, Path(path), reading, range(min_words, max_words + 1))


@registry.readers("spacy-parserker.Trees.v1")
def make_tree_reader(
    path: str | None,
    encoding: str = "utf-8",
    input_format: str | None = None,
    skip_bad_trees: bool = False,
    word_lemma: bool = False,
) -> Reader:
    options = {"kind": input_format or None, "skip_bad": skip_bad_trees, "word_lemma": word_lemma}
    return partial(_tree_examples, path, {"encoding": encoding, **options})


def corpus_files(path: Path, reading: Reading) -> list[Path]:
    """A file, or a folder's files, less notes, pipelines and text with an ending like .log."""
    files = list_files([path], reading.encoding)
    if not path.is_dir():
        return files
    # Training's own output may lie in the folder.
    saved = {
        x.parent for x in files if x.name == "meta.json" and x.with_name("config.cfg").exists()
    }
    saved |= {x.parent for x in files if x.name == "parserker.json"}
    saved |= {folder for folder in path.rglob("*.unfinished") if folder.is_dir()}
    files = [file for file in files if not penn.is_note(file) and saved.isdisjoint(file.parents)]
    unknown = (file for file in files if plain_suffix(file) not in PLAIN_SUFFIXES)
    others = {
        file
        for file in unknown
        if not reading.input_format and find_format(file, reading) == "text"
    }
    if others:
        _warn(
            f"Skipping {len(others)} of the files in {path}, such as {min(others).name}. "
            "To train on them, end their names in .txt, or add ",
            Option("input_format", "text"),
            ".",
        )
    return [file for file in files if file not in others]


def read_sentences(
    nlp: Language, path: Path, reading: Reading, lengths: range = range(3, 41)
) -> list[Sentence]:
    """The sentences with that many words. Of a treebank, only the tokens are kept."""
    files = corpus_files(path, reading)
    docs = make_docs(nlp, (x for file in files for x in read_documents(file, reading)), reading)
    sentences = [Sentence(x.tokens, x.spaces) for doc in docs for x in split_sentences(doc)]
    kept = [sentence for sentence in sentences if len(sentence.words) in lengths]
    wanted = f"{lengths[0]} to {lengths[-1]} words"
    fix = "Give text with full stops or blank lines between its sentences, or for one a line add "
    if not kept:
        problem = f"The corpus {path} has no sentence of {wanted}. "
        raise ParserkerError(problem, fix, Option("lines", True), ".")
    if 2 * sum(len(s.words) for s in kept) < sum(len(s.words) for s in sentences):
        problem = f"Most of {path} is left out, as it is not in sentences of {wanted}. "
        _warn(problem, fix, Option("lines", True), ".")
    return kept


def make_example(nlp: Language, tree: Tree) -> Example:
    reference = reference_doc(nlp.vocab, tree)
    reference.user_data.update({ORIGIN: tree.origin, ARCS: tree.arcs})
    return Example(sentence_doc(nlp.vocab, tree.tokens), reference)


def _text_examples(
    path: Path, reading: Reading, lengths: range, nlp: Language
) -> Iterator[Example]:
    for sentence in read_sentences(nlp, path, reading, lengths):
        doc = sentence_doc(nlp.vocab, sentence.tokens, sentence.spaces)
        yield Example(doc, doc)


def _tree_examples(path: str | None, options: dict[str, Any], nlp: Language) -> Iterator[Example]:
    for tree in penn.read_treebank([Path(path)], **options) if path else []:
        yield make_example(nlp, tree)


def _warn(*message: object) -> None:
    warnings.warn(ParserkerWarning(*message), stacklevel=1)
