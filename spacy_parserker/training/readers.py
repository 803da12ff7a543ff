"""Corpus readers: raw text for training, and bracketed trees for scoring or teaching."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from ..errors import ParserkerError, check_setting
from ..files import list_files, read_text
from ..pipeline.learning import MAX_WORDS
from ..pipeline.scorer import gold_doc
from ..pipeline.sentences import Sentence, split_sentences
from ..pipeline.texts import paragraph_docs, sentence_doc
from ..treebanks import penn
from ..trees.brackets import read_trees

Reader = Callable[[Language], Iterator[Example]]
OPTION = "--vars.encoding"
TEXT_SUFFIXES = {"", ".txt", ".text", ".md", ".jsonl", *penn.SUFFIXES}


@registry.readers("spacy-parserker.Text.v1")
def make_text_reader(
    path: str, encoding: str = "utf-8", min_words: int = 3, max_words: int = 40
) -> Reader:
    check_setting("min_words", min_words, min_words >= 1, "1 or more")
    valid = min_words <= max_words <= MAX_WORDS
    check_setting("max_words", max_words, valid, f"between min_words and {MAX_WORDS}")
    return partial(_text_examples, Path(path), encoding, range(min_words, max_words + 1))


@registry.readers("spacy-parserker.Trees.v1")
def make_tree_reader(path: str | None, encoding: str = "utf-8") -> Reader:
    return partial(_tree_examples, path, encoding)


def read_sentences(nlp: Language, path: Path, encoding: str, lengths: range) -> list[Sentence]:
    """The sentences with that many words. Of a treebank, only the tokens are kept."""
    docs = (doc for file in corpus_files(path) for doc in _docs(nlp, file, encoding))
    sentences = [s for doc in docs for s in split_sentences(doc) if len(s.words) in lengths]
    if not sentences:
        raise ParserkerError(
            f"The corpus {path} has no sentence of {lengths[0]} to {lengths[-1]} words. Give "
            "--vars.corpus plain text with full stops, or blank lines, between its sentences."
        )
    return sentences


def corpus_files(path: Path) -> list[Path]:
    """A file, or a folder's files of the kinds that hold text."""
    files = list_files([path])
    if not path.is_dir():
        return files
    return [
        f for f in files if f.suffix.lower() in TEXT_SUFFIXES and f.stem.upper() not in penn.NOTES
    ]


def _text_examples(path: Path, encoding: str, lengths: range, nlp: Language) -> Iterator[Example]:
    for sentence in read_sentences(nlp, path, encoding, lengths):
        doc = sentence_doc(nlp.vocab, sentence.tokens, sentence.spaces)
        yield Example(doc, doc)


def _tree_examples(path: str | None, encoding: str, nlp: Language) -> Iterator[Example]:
    for tree in penn.read_treebank([Path(path)], encoding=encoding, option=OPTION) if path else []:
        yield Example(sentence_doc(nlp.vocab, tree.tokens), gold_doc(nlp.vocab, tree))


def _docs(nlp: Language, file: Path, encoding: str) -> Iterator[Doc]:
    text = read_text(file, encoding, OPTION)
    if file.suffix.lower() in penn.SUFFIXES:
        yield from (sentence_doc(nlp.vocab, tree.tokens) for tree in read_trees(text, str(file)))
    else:
        for each in _json_texts(text, file) if file.suffix.lower() == ".jsonl" else [text]:
            yield from paragraph_docs(nlp, each)


def _json_texts(text: str, file: Path) -> Iterator[str]:
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                yield json.loads(line)["text"] + ""
            except (ValueError, KeyError, TypeError):
                problem = 'each line must be a JSON object like {"text": "..."}'
                raise ParserkerError(f"{file}, line {number}: {problem}.") from None
