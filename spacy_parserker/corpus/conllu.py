"""Parsing documents into CoNLL-U."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import accumulate, count, groupby, pairwise
from pathlib import Path
from typing import NamedTuple

from spacy.language import Language

from ..doc import getters
from ..doc.texts import sentence_doc
from ..documents.reading import Document, Reading, find_format, is_rereadable
from ..errors import ParserkerError
from ..files import read_text
from ..render.conllu import Written, as_field, list_written, to_conllu
from ..treebanks.brackets import report_bad_tree
from ..treebanks.columns import number_lines
from ..treebanks.conllu import read_sentence, split_sentences
from .streaming import BATCH_CHARACTERS, DOCUMENT, gather, parse_stream

_NAME = re.compile(r"#\s*sent_id\s*=\s*(\S+)")


class _Given(NamedTuple):
    """A treebank's sentence. It may have no name."""

    name: str
    tokens: list[Written]

    @property
    def words(self) -> list[str]:
        """As the parser sees them. It would leave out a word of white space."""
        return [word.strip() or "." for token in self.tokens for word in token.words]


def write_conllu(
    nlp: Language, prefix: str, documents: Iterable[Document], reading: Reading
) -> Iterator[str]:
    """Each sentence's lines. A file of CoNLL-U keeps its words and its sentences' names."""

    @cache
    def is_conllu(file: str | None) -> bool:
        path = Path(file or "-")
        return is_rereadable(path) and find_format(path, reading) == "conllu"

    numbers = map(str, count(1))
    for has_words, run in groupby(documents, lambda document: is_conllu(document.file)):
        if has_words:
            given = (x for document in run for x in _read_given(Path(str(document.file)), reading))
            yield from _write_given(nlp, prefix, given, numbers)
        else:
            yield from _write_text(nlp, prefix, run, reading, numbers)


def _write_text(
    nlp: Language,
    prefix: str,
    documents: Iterable[Document],
    reading: Reading,
    numbers: Iterator[str],
) -> Iterator[str]:
    last = None  # The id of the record that the last sentence came from.
    for doc in parse_stream(nlp, documents, reading):
        text, own = f"{doc.text} ", doc.user_data.get(DOCUMENT)
        for tree, _, tokens, *_ in getters.read_trees(doc, prefix):
            if tokens:
                opening = "" if own == last else as_field(f"# newdoc id = {own}") + "\n"
                written = list_written(tree, text[tokens[-1].idx + len(tokens[-1])].isspace())
                yield (opening if own else "") + to_conllu(tree, next(numbers), written)
                last = own


def _write_given(
    nlp: Language, prefix: str, sentences: Iterable[_Given], numbers: Iterator[str]
) -> Iterator[str]:
    for batch in gather(sentences, lambda x: len(" ".join(x.words)), BATCH_CHARACTERS):
        with nlp.memory_zone():
            docs = nlp.pipe([sentence_doc(nlp.vocab, given.words) for given in batch])
            for given, doc, number in zip(batch, docs, numbers, strict=False):
                tree, *others = (placed.tree for placed in getters.read_trees(doc, prefix))
                if others or len(tree.tokens) != len(given.words):
                    raise ParserkerError(
                        f"The pipeline changed the words of sentence {given.name or number}, or "
                        "split it. Parse CoNLL-U without that component."
                    )
                yield to_conllu(tree, given.name or number, given.tokens)


def _read_given(file: Path, reading: Reading) -> Iterator[_Given]:
    text = read_text(file, reading.encoding)
    names = [(number, found[1]) for number, x in number_lines(text) if (found := _NAME.match(x))]
    names.reverse()
    for lines in split_sentences(text):
        name = ""
        while names and names[-1][0] < lines[0][0]:
            name = names.pop()[1]
        try:
            words, tokens, sizes = read_sentence(lines, str(file))
        except ParserkerError as error:
            report_bad_tree(error, reading.skip_bad_trees)
            continue
        runs = ([x["form"] for x in words[a:b]] for a, b in pairwise(accumulate(sizes, initial=0)))
        spaces = ((token["misc"] or {}).get("SpaceAfter") != "No" for token in tokens)
        yield _Given(name, [*map(Written, (token["form"] for token in tokens), runs, spaces)])
