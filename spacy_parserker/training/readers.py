"""Corpus readers: raw text for training, and bracketed trees for scoring or teaching."""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from ..doc.references import reference_doc
from ..doc.sentences import split_sentences
from ..doc.texts import line_doc, paragraph_docs, sentence_doc
from ..errors import ParserkerError, ParserkerWarning, check_setting
from ..files import JSON_SUFFIXES, list_files, read_json_line, read_text
from ..treebanks import conllu, penn
from ..trees.brackets import read_trees
from .learner import MAX_WORDS

Reader = Callable[[Language], Iterator[Example]]
OPTION = "--vars.encoding"
TEXT_SUFFIXES = {"", ".txt", ".text", ".md", ".conllu", *JSON_SUFFIXES, *penn.SUFFIXES}


@registry.readers("spacy-parserker.Text.v1")
def make_text_reader(
    path: str, encoding: str = "utf-8", lines: bool = False, min_words: int = 3, max_words: int = 40
) -> Reader:
    check_setting("min_words", min_words, min_words >= 1, "1 or more")
    valid = min_words <= max_words <= MAX_WORDS
    check_setting("max_words", max_words, valid, f"between min_words and {MAX_WORDS}")
    return partial(_text_examples, Path(path), encoding, lines, range(min_words, max_words + 1))


@registry.readers("spacy-parserker.Trees.v1")
def make_tree_reader(path: str | None, encoding: str = "utf-8") -> Reader:
    return partial(_tree_examples, path, encoding)


def corpus_files(path: Path) -> list[Path]:
    """A file, or a folder's files of the kinds that hold text."""
    files = list_files([path])
    if not path.is_dir():
        return files
    files = [file for file in files if file.stem.upper() not in penn.NOTES]
    texts = [file for file in files if file.suffix.lower() in TEXT_SUFFIXES]
    if others := sorted(set(files) - set(texts)):
        _warn(
            f"Skipping {len(others)} of the files in {path}, such as {others[0].name}. "
            "To train on them, end their names in .txt."
        )
    return texts


def _text_examples(
    path: Path, encoding: str, lines: bool, lengths: range, nlp: Language
) -> Iterator[Example]:
    """The sentences with that many words. Of a treebank, only the tokens are kept."""
    docs = (doc for file in corpus_files(path) for doc in _docs(nlp, file, encoding, lines))
    sentences = [sentence for doc in docs for sentence in split_sentences(doc)]
    kept = [sentence for sentence in sentences if len(sentence.words) in lengths]
    wanted = f"{lengths[0]} to {lengths[-1]} words"
    fix = (
        "Give --vars.corpus text with full stops or blank lines between its sentences; "
        "for one sentence a line, add --vars.set=corpora.train.lines=true."
    )
    if not kept:
        raise ParserkerError(f"The corpus {path} has no sentence of {wanted}. {fix}")
    if 2 * sum(len(s.words) for s in kept) < sum(len(s.words) for s in sentences):
        _warn(f"Most of {path} is left out, as it is not in sentences of {wanted}. {fix}")
    for sentence in kept:
        doc = sentence_doc(nlp.vocab, sentence.tokens, sentence.spaces)
        yield Example(doc, doc)


def _warn(message: str) -> None:
    warnings.warn(message, ParserkerWarning, stacklevel=1)


def _tree_examples(path: str | None, encoding: str, nlp: Language) -> Iterator[Example]:
    for tree in penn.read_treebank([Path(path)], encoding=encoding, option=OPTION) if path else []:
        yield Example(sentence_doc(nlp.vocab, tree.tokens), reference_doc(nlp.vocab, tree))


def _docs(nlp: Language, file: Path, encoding: str, lines: bool) -> Iterator[Doc]:
    text, suffix = read_text(file, encoding, OPTION), file.suffix.lower()
    if suffix in penn.SUFFIXES:
        yield from (sentence_doc(nlp.vocab, tree.tokens) for tree in read_trees(text, str(file)))
    elif suffix == ".conllu":
        yield from (sentence_doc(nlp.vocab, *each) for each in conllu.read_tokens(text, str(file)))
    else:
        for each in _json_texts(text, file) if suffix in JSON_SUFFIXES else [text]:
            by_line = (line_doc(nlp, line, False) for line in each.split("\n"))
            yield from by_line if lines else paragraph_docs(nlp, each)


def _json_texts(text: str, file: Path) -> Iterator[str]:
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            yield read_json_line(line, f"{file}, line {number}")["text"]
