"""Parsed sentences as lines of text."""

import json
from collections.abc import Iterator

from spacy.tokens import Doc, Span

from ..errors import ParserkerError
from ..pipeline import getters
from ..pipeline.records import read_records


def sentence_lines(doc: Doc, prefix: str, format: str) -> Iterator[str]:
    """A line for each sentence. An empty Doc has one too, so lines in and out stay level."""
    if not len(doc):
        empty = {"text": "", "tree": "", "constituents": []}
        yield json.dumps(empty) if format == "jsonl" else ""
    for record in read_records(doc, prefix):
        sentence = doc.char_span(record.start, record.end)
        if sentence is None:
            raise ParserkerError(
                "A later component merged tokens across a sentence boundary. "
                "Put the parserker component after it."
            )
        tree = getters.parse_string(sentence, prefix)
        if format == "jsonl":
            nodes = [
                _node(span, sentence, prefix) for span in getters.constituents(sentence, prefix)
            ]
            yield json.dumps({"text": sentence.text, "tree": tree, "constituents": nodes})
        else:
            yield tree


def _node(span: Span, sentence: Span, prefix: str) -> dict[str, object]:
    return {
        "start": span.start_char - sentence.start_char,
        "end": span.end_char - sentence.start_char,
        "label": span.label_,
        "code": getters.code(span, prefix),
        "probability": round(getters.probability(span, prefix) or 0.0, 6),
    }
