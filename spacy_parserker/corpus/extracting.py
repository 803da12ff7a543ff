"""A row for each predicate of many documents, as CSV or JSON Lines."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..analysis.predicates import Predicate, list_predicates
from ..analysis.predicates.wording import join_tokens
from ..components.base import Parser
from ..components.parserker import Parserker
from ..doc import getters
from ..doc.predicates import read_before
from ..documents.markup import Places, locate
from ..documents.reading import Document, Reading
from ..errors import Option, ParserkerError
from ..trees.arcs import ROLES
from ..trees.tree import Tree
from .spreadsheets import name_document, write_cells
from .streaming import BATCH_CHARACTERS, DOCUMENT, Passage, cut_passages, gather

Row = dict[str, Any]
LONGEST_SENTENCE = 5000  # Characters. A longer one is not repeated in each of its rows.
COLUMNS = (
    DOCUMENT, "start", "end", "predicate", "text", "plain", "negated", "passive", "mood",
    "auxiliaries", "markers", "conjunctions", "governor", "governor_start", "relation", *ROLES,
    "guessed", "sentence", "sentence_start", "sentence_end",
)  # fmt: skip


def check_parser(parser: Parser, model: str) -> None:
    """Refuse a parser that gives no arcs. Its encoder is not needed, so nothing is downloaded."""
    if not (isinstance(parser, Parserker) and "arcs" in parser.load_model().network.heads):
        raise ParserkerError(
            f"The model {model} gives no dependencies, which predicates are read from. Use ",
            Option("model", "en_labelled"),
            ", or xx_labelled for another language.",
        )


def extract_rows(
    nlp: Language, prefix: str, documents: Iterable[Document], reading: Reading
) -> Iterator[Row]:
    """Each predicate's fields. Offsets count the characters of its document."""
    passages = (
        (name_document(document), passage)
        for document in documents
        for passage in cut_passages(nlp, document, "", reading)
    )
    for batch in gather(passages, lambda pair: len(pair[1].text) + 1, BATCH_CHARACTERS):
        with nlp.memory_zone():
            docs = nlp.pipe([passage.make_doc(nlp, reading.tokenized) for _, passage in batch])
            for (name, passage), doc in zip(batch, docs, strict=True):
                starts = _locate_tokens(passage, doc)
                for placed in getters.read_trees(doc, prefix):
                    own = [starts[token.i] for token in placed.tokens]
                    sentence = _Sentence(name, placed.tree, own, passage.places)
                    found = list_predicates(placed.tree, read_before(placed))
                    yield from map(sentence.describe, found)


def _locate_tokens(passage: Passage, doc: Doc) -> list[int]:
    """Where each token starts in the document's prose, which may have more white space."""
    starts, at = [], 0
    for token in doc:
        word = token.text.strip()
        at = max(at, passage.text.find(word, at))
        starts.append(passage.start + at)
        at += len(word)
    return starts


@dataclass
class _Sentence:
    """A tree, and where each of its tokens starts in the prose of a document."""

    document: str
    tree: Tree
    starts: Sequence[int]
    places: Places

    def describe(self, predicate: Predicate) -> Row:
        tokens, governor = self.tree.tokens, predicate.governor
        text, whole = self.tree.text, self._locate(0, len(tokens))
        return {
            DOCUMENT: self.document,
            **self._locate(predicate.head, predicate.head + 1),
            "predicate": join_tokens(self.tree, sorted([predicate.head, *predicate.particles])),
            "text": predicate.text,
            "plain": predicate.plain,
            "negated": predicate.negated,
            "passive": predicate.passive,
            "mood": predicate.mood,
            "auxiliaries": [tokens[i] for i in predicate.auxiliaries],
            "markers": [tokens[i] for i in predicate.markers],
            "conjunctions": [tokens[i] for i in predicate.conjunctions],
            "governor": None if governor is None else tokens[governor],
            "governor_start": None if governor is None else self._find_start(governor),
            "relation": predicate.relation,
            "arguments": [
                {
                    "role": x.role,
                    "head": tokens[x.head],
                    "text": join_tokens(self.tree, range(x.start, x.end)),
                    **self._locate(x.start, x.end),
                    "guessed": x.guessed,
                }
                for x in predicate.arguments
            ],
            "sentence": " ".join(text.split()) if len(text) <= LONGEST_SENTENCE else None,
            "sentence_start": whole["start"],
            "sentence_end": whole["end"],
        }

    def _find_start(self, token: int) -> int:
        return locate(self.places, self.starts[token])

    def _locate(self, start: int, end: int) -> dict[str, int]:
        last = self.starts[end - 1] + len(self.tree.tokens[end - 1]) - 1
        return {"start": self._find_start(start), "end": locate(self.places, last) + 1}


def write_jsonl(rows: Iterable[Row]) -> Iterator[str]:
    return (f"{json.dumps(row)}\n" for row in rows)


def write_csv(rows: Iterable[Row], marked: bool = False) -> Iterator[str]:
    """The lines of the table. The header waits for the first row, so an error comes before it.

    marked: start with a byte order mark, without which Excel misreads UTF-8.
    """
    lines = map(_write_line, rows)
    first = [*islice(lines, 1)]
    yield from chain(["\ufeff" * marked + ",".join(COLUMNS) + "\n"], first, lines)


def _write_line(row: Row) -> str:
    """Each role has a column, and "guessed" names the roles that have a guess in theirs."""
    arguments = row["arguments"]
    cells = row | {x: " | ".join(y["text"] for y in arguments if y["role"] == x) for x in ROLES}
    cells["guessed"] = [*dict.fromkeys(x["role"] for x in arguments if x["guessed"])]
    values = (cells[column] for column in COLUMNS)
    return write_cells(" ".join(x) if isinstance(x, list) else x for x in values)
