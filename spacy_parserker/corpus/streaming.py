"""Parsing more text than memory holds."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from typing import TypeVar

from spacy.language import Language
from spacy.tokens import Doc

from ..doc.texts import line_doc, passages

T = TypeVar("T")
BATCH_CHARACTERS = 60_000


def parse_stream(
    nlp: Language,
    sources: Iterable[Iterable[str]],
    lines: bool = False,
    tokenized: bool = False,
    keep: bool = False,
) -> Iterator[Doc]:
    """Each source is a file's lines. Unless ``keep``, use each Doc before asking for the next.

    spaCy's vocabulary grows with every new word, except inside a memory zone.
    """
    by_line = lines or tokenized
    texts = (
        text
        for source in sources
        for text in (source if by_line else (text for _, text in passages(nlp, source)))
    )
    batches = gather(texts, len, BATCH_CHARACTERS)
    while True:
        with nullcontext() if keep else nlp.memory_zone():
            if not (batch := next(batches, None)):
                return
            docs = (line_doc(nlp, x, tokenized) if by_line else nlp.tokenizer(x) for x in batch)
            yield from nlp.pipe(docs)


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
