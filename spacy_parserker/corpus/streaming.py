"""Parsing more text than memory holds."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from itertools import chain, islice
from typing import NamedTuple, TypeVar

import regex
from spacy.language import Language
from spacy.tokens import Doc

from ..doc.texts import line_doc, passages, sentence_doc
from ..documents.markup import Places
from ..documents.reading import Document, Reading, Tokens
from ..errors import Option, ParserkerError
from ..trees.tree import Phrase, Tree

T = TypeVar("T")
BATCH_CHARACTERS = 60_000
DOCUMENT = "document"  # The key of a record's id, in JSON output and in ``Doc.user_data``.
# A run of letters that is longer than most words, in a script that is written without spaces.
_UNSPACED = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}ー]{4,}|[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]{10,}"
)


class Passage(NamedTuple):
    """The text of one Doc: a paragraph, a line, or a treebank's sentence with its tokens.

    tree: a given tree's tags, and each phrase's fields with its function tags.
    places: in Markdown or HTML, where the prose lies in the source.
    """

    document: str
    start: int
    text: str
    is_line: bool = False
    tokens: Tokens | None = None
    tree: tuple[Sequence[str], list[tuple]] | None = None
    places: Places = ()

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
    lines, is_line = iter(document.lines), reading.lines or reading.tokenized
    head = [*islice(lines, 20)]
    if reading.check_spacing and not reading.tokenized and nlp.lang not in ("zh", "ja", "th"):
        _check_spacing("".join(head)[:2000], document.file or name or "The text")
    whole = chain(head, lines)
    for start, text in _cut_lines(whole, reading.tokenized) if is_line else passages(nlp, whole):
        places = document.markup.find_places(start, start + len(text)) if document.markup else ()
        yield Passage(name, start, text, is_line, places=places)


def _cut_lines(lines: Iterable[str], tokenized: bool) -> Iterator[tuple[int, str]]:
    start = 0
    for line in lines:
        text = line.strip(" \t\r\n" if tokenized else None)
        yield start + line.find(text), text
        start += len(line)


def _check_spacing(text: str, name: str) -> None:
    """Refuse text in which a tokenizer that needs spaces would take whole clauses for words."""
    if 2 * sum(map(len, _UNSPACED.findall(text))) > len(regex.findall(r"[\p{L}\p{M}]", text)):
        raise ParserkerError(
            f"{name} has no spaces between its words. Name its language with ",
            Option("lang"),
            ", such as zh, ja or th. Any other language reads it as it is.",
        )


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
