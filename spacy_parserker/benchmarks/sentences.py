"""Sentence ends against a treebank's: ``python -m spacy_parserker.benchmarks.sentences TREES``."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Annotated

import sentencex
import spacy
from spacy.pipeline import Sentencizer
from spacy.tokens import Doc
from typer import Argument, Option

from ..doc.sentences import split_sentences
from ..errors import ParserkerError
from ..files import list_files
from ..running import run_function
from ..treebanks.penn import read_treebank
from ..trees.spelling import plain
from ..trees.tree import Tree
from .timing import table

Splitter = Callable[[str], Iterable[int]]  # From a text to the offsets of its sentences.
_CLOSING = re.compile(r"[.,;:!?%)\]}]+|n['’]t|['’](s|re|ve|ll|d|m)", re.IGNORECASE)


def report(
    treebank: Annotated[list[Path], Argument(help="Files or folders. A file is a document.")],
    digit: Annotated[
        int | None,
        Option(help="Number the files by name from 0, and take those that end in this digit."),
    ] = None,
    pipeline: Annotated[str | None, Option(help="Also score this spaCy pipeline.")] = None,
    tokenized: Annotated[bool, Option(help="Leave a space between every two tokens.")] = False,
) -> None:
    """Score the sentence starts found in each document, with its sentences joined by spaces."""
    files = sorted(list_files(treebank), key=lambda file: file.name.encode())
    files = [file for file in files if {".mrg", ".ptb"} & {*file.suffixes}]
    chosen = files if digit is None else files[digit::10]
    if not chosen:
        raise ParserkerError("There are no .mrg or .ptb files to score. Check the path.")
    write = (lambda tree: " ".join(map(plain, tree.tokens))) if tokenized else write_sentence
    documents = [[*map(write, read_treebank([file]))] for file in chosen]
    rows = [[name, *score(split, documents)] for name, split in _make_splitters(pipeline).items()]
    about = f"{sum(map(len, documents)):,} sentences in {len(documents)} documents"
    print(table([about, "precision", "recall", "F1"], rows))


def write_sentence(tree: Tree) -> str:
    """English text for a tree, with the spaces around its punctuation that a writer would put."""
    text, is_glued = "", True
    for i, (token, tag) in enumerate(zip(map(plain, tree.tokens), tree.tags, strict=True)):
        if tag == '"':  # MASC does not say whether a quote opens or closes.
            after_stop = i == len(tree.tokens) - 1 or text.endswith((".", "?", "!"))
            tag = "''" if after_stop or text.count('"') % 2 else "``"
        token = token.replace("RSQUO", "'")  # MASC's apostrophe.
        closes = tag in ("''", "POS", "HYPH") or _CLOSING.fullmatch(token)
        text += token if is_glued or closes else f" {token}"
        is_glued = tag in ("``", "$", "HYPH") or token in ("(", "[", "{")
    return text


def score(split: Splitter, documents: Sequence[Sequence[str]]) -> list[str]:
    """Precision, recall and F1. A start is right only at the very same character."""
    right = found = wanted = 0
    for sentences in documents:
        gold = set(accumulate(len(sentence) + 1 for sentence in sentences[:-1]))
        text = " ".join(sentences)
        starts = {i + text[i:][:1].isspace() for i in split(text)} - {0}
        right, found, wanted = right + len(gold & starts), found + len(starts), wanted + len(gold)
    shares = right / max(found, 1), right / max(wanted, 1), 2 * right / max(found + wanted, 1)
    return [f"{100 * share:.1f}" for share in shares]


def _make_splitters(pipeline: str | None) -> dict[str, Splitter]:
    tokenize, sentencizer = spacy.blank("en").tokenizer, Sentencizer()
    splitters: dict[str, Splitter] = {
        "parserker": lambda text: [
            each.span.start_char for each in split_sentences(tokenize(text))
        ],
        "sentencizer": lambda text: [each.start_char for each in sentencizer(tokenize(text)).sents],
        "sentencizer, opening marks moved": lambda text: _move_marks(sentencizer(tokenize(text))),
        "sentencex": lambda text: [
            each["start_index"] for each in sentencex.get_sentence_boundaries("en", text)
        ],
    }
    if pipeline:
        nlp = spacy.load(pipeline, exclude=["ner", "lemmatizer"])
        splitters[pipeline] = lambda text: [each.start_char for each in nlp(text).sents]
    return splitters


def _move_marks(doc: Doc) -> Iterator[int]:
    """The sentencizer's starts, each moved back over the marks that open its sentence."""
    for sentence in list(doc.sents)[1:]:
        start = first = sentence.start
        while not doc[first - 1].whitespace_ and doc[first - 1].text not in ".?!":
            first -= 1
        start = first if doc[first - 1].whitespace_ else start
        while doc[start - 1].text in ("(", "[", "{", "“", "‘"):
            start -= 1
        yield doc[start].idx


if __name__ == "__main__":
    run_function(report)
