"""Parsing more text than memory holds."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from typing import NamedTuple, TypeVar

from spacy.language import Language
from spacy.tokens import Doc

from ..doc.texts import line_doc, passages, sentence_doc
from ..documents.reading import Document, Reading, Tokens
from ..trees.tree import Phrase, Tree

T = TypeVar("T")
BATCH_CHARACTERS = 60_000
DOCUMENT = "document"  # The key of a record's id, in JSON output and in ``Doc.user_data``.


class Passage(NamedTuple):
    """The text of one Doc: a paragraph, a line, or a treebank's sentence with its tokens.

    tree: a given tree's tags, and each phrase's fields with its function tags.
    """

    document: str
    start: int
    text: str
    is_line: bool = False
    tokens: Tokens | None = None
    tree: tuple[Sequence[str], list[tuple]] | None = None

    def read_tree(self) -> Tree:
        assert self.tokens and self.tree
        tags, phrases = self.tree
        found = (Phrase(start, end, label, tuple(x)) for start, end, label, x in phrases)
        return Tree(tuple(self.tokens[0]), tuple(tags), tuple(found))

    def make_doc(self, nlp: Language, tokenized: bool = False) -> Doc:
        if self.tokens:
            return sentence_doc(nlp.vocab, *self.tokens)
        return line_doc(nlp, self.text, tokenized) if self.is_line else nlp.tokenizer(self.text)


def cut_passages(
    nlp: Language, document: Document, name: str, reading: Reading
) -> Iterator[Passage]:
    """A document's passages. In a treebank, offsets count its sentences as one a line."""
    start = 0
    for tree in document.trees:
        text, phrases = " ".join(tree.tokens), [x[:4] for x in tree.phrases]
        yield Passage(name, start, text, tokens=(tree.tokens, None), tree=(tree.tags, phrases))
        start += len(text) + 1
    for tokens, spaces in document.sentences:
        spaces = [*(spaces or [True] * len(tokens))[:-1], False]
        text = "".join(token + " " * space for token, space in zip(tokens, spaces, strict=True))
        yield Passage(name, start, text, tokens=(tokens, spaces))
        start += len(text) + 1
    if reading.lines or reading.tokenized:
        for line in document.lines:
            text = line.strip(" \t\r\n" if reading.tokenized else None)
            yield Passage(name, start + line.find(text), text, is_line=True)
            start += len(line)
    else:
        yield from (Passage(name, *each) for each in passages(nlp, document.lines))


def make_docs(nlp: Language, documents: Iterable[Document], reading: Reading) -> Iterator[Doc]:
    """Tokenised Docs, each with its record's id if that has one."""
    for document in documents:
        for passage in cut_passages(nlp, document, "", reading):
            doc = passage.make_doc(nlp, reading.tokenized)
            if document.id is not None:
                doc.user_data[DOCUMENT] = document.id
            yield doc


def parse_stream(
    nlp: Language, documents: Iterable[Document], reading: Reading, keep: bool = False
) -> Iterator[Doc]:
    """Parsed Docs. Unless ``keep``, use each before asking for the next.

    spaCy's vocabulary grows with every new word, except inside a memory zone.
    """
    docs = make_docs(nlp, documents, reading)
    batches = gather(docs, lambda doc: doc[:].end_char + 1, BATCH_CHARACTERS)
    while True:
        with nullcontext() if keep else nlp.memory_zone():
            if not (batch := next(batches, None)):
                return
            yield from nlp.pipe(batch)


def gather(items: Iterable[T], size: Callable[[T], int], least: int) -> Iterator[list[T]]:
    """Runs of items in their order, each closed once it has that size."""
    batch, total = [], 0
    for item in items:
        batch.append(item)
        total += size(item)
        if total >= least:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
