"""Parsed sentences as lines of text, or as a DocBin."""

import json
from collections.abc import Callable, Iterable, Iterator

from spacy.tokens import Doc, DocBin

from ..components.parserker import Parserker
from ..doc import getters
from ..doc.records import user_data
from ..render import exports
from ..treebanks.brackets import write_tree
from ..trees.parse import Parse
from .streaming import DOCUMENT


def sentence_lines(doc: Doc, prefix: str, format: str) -> Iterator[str]:
    """A line for each sentence. An empty Doc has one too, so lines in and out stay level."""
    parses = [getters.read_parse(sentence, prefix) for sentence in getters.sentences(doc, prefix)]
    lines = map(_WRITERS[format], parses or [Parse()])
    if DOCUMENT in doc.user_data and format in ("jsonl", "nested", "binary"):
        opening = json.dumps({DOCUMENT: doc.user_data[DOCUMENT]})[:-1]
        return (f"{opening}, {line[1:]}" for line in lines)
    return lines


def best_tree_lines(doc: Doc, parser: Parserker, format: str, k: int) -> Iterator[str]:
    """Each sentence's k best trees: in its JSON line, or as lines that end with an empty one."""
    prefix = parser.settings.prefix
    ranked = [parser.best_trees(sentence, k) for sentence in getters.sentences(doc, prefix)]
    for line, trees in zip(sentence_lines(doc, prefix, format), ranked or [[]], strict=True):
        if format == "jsonl":
            yield f'{line[:-1]}, "best": {json.dumps([tree._asdict() for tree in trees])}}}'
        else:
            yield "".join(f"{'-' if p is None else f'{p:.4g}'}\t{tree}\n" for tree, p in trees)


def to_docbin(docs: Iterable[Doc]) -> bytes:
    stored = DocBin(store_user_data=True)
    for doc in docs:
        user_data(doc).pop(("._.", "trf_data", None, None), None)  # Kilobytes a token.
        stored.add(doc)
    return stored.to_bytes()


def _brackets(parse: Parse) -> str:
    return write_tree(parse.tree()) if parse.text else ""


def _flat(parse: Parse) -> str:
    nodes = [
        {
            "start": node.start - parse.start,
            "end": node.end - parse.start,
            "label": node.label,
            "code": node.code,
            "probability": round(node.probability, 6),
        }
        for node in parse.nodes
    ]
    return json.dumps({"text": parse.text, "tree": _brackets(parse), "constituents": nodes})


def _nested(parse: Parse) -> str:
    own = parse.shift_offsets(-parse.start)
    return f'{{"text": {json.dumps(own.text)}, "tree": {exports.to_json_line(own)}}}'


_WRITERS: dict[str, Callable[[Parse], str]] = {
    "brackets": _brackets,
    "jsonl": _flat,
    "nested": _nested,
    "forest": exports.to_forest,
    "binary": lambda parse: json.dumps(exports.to_binary(parse)),
}
