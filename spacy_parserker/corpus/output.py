"""Parsed sentences as lines of text, or as a DocBin."""

import json
from collections.abc import Callable, Iterable, Iterator

from spacy.tokens import Doc, DocBin

from ..pipeline import getters
from ..pipeline.records import user_data
from ..render import exports
from ..trees.brackets import write_tree
from ..trees.outline import Outline


def sentence_lines(doc: Doc, prefix: str, format: str) -> Iterator[str]:
    """A line for each sentence. An empty Doc has one too, so lines in and out stay level."""
    outlines = [getters.outline(sentence, prefix) for sentence in getters.sentences(doc, prefix)]
    return map(_WRITERS[format], outlines or [Outline("", 0, [], [])])


def to_docbin(docs: Iterable[Doc]) -> bytes:
    stored = DocBin(store_user_data=True)
    for doc in docs:
        user_data(doc).pop(("._.", "trf_data", None, None), None)  # Kilobytes a token.
        stored.add(doc)
    return stored.to_bytes()


def _brackets(outline: Outline) -> str:
    return write_tree(outline.tree()) if outline.text else ""


def _flat(outline: Outline) -> str:
    nodes = [
        {
            "start": node.start - outline.start,
            "end": node.end - outline.start,
            "label": node.label,
            "code": node.code,
            "probability": round(node.probability, 6),
        }
        for node in outline.nodes
    ]
    return json.dumps({"text": outline.text, "tree": _brackets(outline), "constituents": nodes})


def _nested(outline: Outline) -> str:
    own = outline.moved(-outline.start)
    return f'{{"text": {json.dumps(own.text)}, "tree": {exports.to_json_line(own)}}}'


_WRITERS: dict[str, Callable[[Outline], str]] = {
    "brackets": _brackets,
    "jsonl": _flat,
    "nested": _nested,
    "forest": exports.to_forest,
    "binary": lambda outline: json.dumps(exports.to_binary(outline)),
}
