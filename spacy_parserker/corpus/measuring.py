"""A table of syntactic complexity, as CSV with a row for each document."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import chain, groupby, islice
from typing import TYPE_CHECKING

from ..analysis.complexity import COLUMNS, Measures, measure_trees
from ..documents.reading import Document, Reading
from .spreadsheets import name_document, write_cells

if TYPE_CHECKING:
    from spacy.language import Language

Load = Callable[[], "tuple[Language, str]"]  # Gives a pipeline, and its parser's prefix.


def measure_documents(
    documents: Iterable[Document], reading: Reading, load: Load
) -> Iterator[tuple[Document, Measures]]:
    """Each document and its measures. A treebank's own trees need neither a model nor spaCy."""
    load = cache(load)
    for has_trees, run in groupby(documents, key=lambda document: bool(document.trees)):
        if has_trees:
            yield from ((document, measure_trees(document.trees)) for document in run)
        else:
            yield from _measure_text(run, reading, load)


def _measure_text(
    documents: Iterable[Document], reading: Reading, load: Load
) -> Iterator[tuple[Document, Measures]]:
    from ..doc.measuring import read_labelled_trees
    from .parsed import read_parsed

    waiting: deque[Document] = deque()  # An empty document has no passage, yet it gets a row.

    def note(document: Document) -> Document:
        waiting.append(document)
        return document

    passages = read_parsed(map(note, documents), reading, load)
    for source, own in groupby(passages, key=lambda passage: passage.source):
        while (document := waiting.popleft()) is not source.document:
            yield document, measure_trees([])
        trees = (tree for x in own for tree in read_labelled_trees(x.doc, x.prefix))
        yield document, measure_trees(trees)
    yield from ((document, measure_trees([])) for document in waiting)


def write_rows(measured: Iterable[tuple[Document, Measures]]) -> Iterator[str]:
    """The lines of the table. The header waits for the first row, so an error comes before it."""
    rows = (_write_row(*each) for each in measured)
    first = list(islice(rows, 1))
    yield from chain([",".join(["document", *COLUMNS]) + "\n"], first, rows)


def _write_row(document: Document, measures: Measures) -> str:
    numbers = ("" if x is None else str(round(x, 4)) for x in map(measures.get, COLUMNS))
    return f"{write_cells([name_document(document)])[:-1]},{','.join(numbers)}\n"
