"""Documents as Docs with trees. Text is parsed, and a treebank's own trees need no model."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import groupby
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..doc.importing import to_doc
from ..documents.reading import Document, Reading
from .streaming import BATCH_CHARACTERS, Passage, cut_passages, gather


class Source(NamedTuple):
    """A document, its place among all of them, and its whole text."""

    place: int
    document: Document
    text: str


class ParsedPassage(NamedTuple):
    """A Doc whose text begins at ``start`` in its source's. Its trees are under ``prefix``."""

    source: Source
    start: int
    doc: Doc
    prefix: str


def read_parsed(
    documents: Iterable[Document], reading: Reading, load: Callable[[], tuple[Language, str]]
) -> Iterator[ParsedPassage]:
    """The documents' passages with their trees. Use each Doc before asking for the next.

    ``load`` is called once, if there is text.
    """
    load = cache(load)
    for has_trees, run in groupby(enumerate(documents), key=lambda pair: bool(pair[1].trees)):
        if has_trees:
            yield from _take_trees(run)
        else:
            yield from _parse_text(run, reading, *load())


def _take_trees(documents: Iterable[tuple[int, Document]]) -> Iterator[ParsedPassage]:
    for place, document in documents:
        trees, vocab, start = list(document.trees), Vocab(), 0
        lines = [" ".join(tree.tokens) for tree in trees]
        source = Source(place, document, "\n".join(lines))
        for tree, line in zip(trees, lines, strict=True):
            yield ParsedPassage(source, start, to_doc(tree, vocab, ""), "")
            start += len(line) + 1


def _parse_text(
    documents: Iterable[tuple[int, Document]], reading: Reading, nlp: Language, prefix: str
) -> Iterator[ParsedPassage]:
    def cut_all() -> Iterator[tuple[Source, Passage]]:
        for place, document in documents:
            lines = list(document.lines)
            passages = list(cut_passages(nlp, document._replace(lines=lines), "", reading))
            if document.markup and not passages:  # It may be all code, which is still cut.
                passages = [Passage("", 0, "")]
            text = "".join(lines) or "\n".join(passage.text for passage in passages)
            source = Source(place, document, text)
            yield from ((source, passage) for passage in passages)

    for batch in gather(cut_all(), lambda pair: len(pair[1].text) + 1, BATCH_CHARACTERS):
        with nlp.memory_zone():
            docs = nlp.pipe([passage.make_doc(nlp, reading.tokenized) for _, passage in batch])
            for (source, passage), doc in zip(batch, docs, strict=True):
                yield ParsedPassage(source, passage.start, doc, prefix)
