"""Parsed sentences as lines of text, or as a DocBin."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from spacy.tokens import Doc, DocBin, Span

from ..components.parserker import Parserker, RankedTree
from ..doc import getters
from ..doc.records import user_data
from ..render import exports
from ..treebanks.brackets import write_tree
from ..trees.tree import Tree
from .streaming import DOCUMENT


@dataclass
class LineWriter:
    """Writes each sentence in one of the text formats of ``parse``.

    functions: write function tags too.
    best: a parser, and how many of its best trees to write.
    """

    prefix: str
    format: str
    functions: bool = False
    best: tuple[Parserker, int] | None = None

    def __call__(self, doc: Doc) -> Iterator[str]:
        """A line for each sentence. An empty Doc has one too, so lines in and out stay level."""
        for sentence in getters.sentences(doc, self.prefix) or [doc[:]]:
            tree = getters.read_tree(sentence, self.prefix) if len(doc) else Tree((), (), ())
            yield self._write(sentence, tree)

    def _write(self, sentence: Span, tree: Tree) -> str:
        spelt = tree.spell_functions() if self.functions else tree
        brackets = write_tree(spelt) if len(sentence) else ""
        if self.format == "brackets":
            return "".join(map(_write_ranked, self._rank(sentence))) if self.best else brackets
        if self.format == "forest":
            return exports.to_forest(spelt)
        known = sentence.doc.user_data
        fields: dict[str, Any] = {DOCUMENT: known[DOCUMENT]} if DOCUMENT in known else {}
        if self.format == "binary":
            return json.dumps(fields | exports.to_binary(spelt))
        fields["text"] = sentence.text
        if self.format == "nested":
            at = getters.locate_text(sentence) - sentence.start_char
            return exports.dump_deep(fields | {"tree": exports.to_json(tree, at, self.functions)})
        spans = getters.constituents(sentence, self.prefix) if len(sentence) else []
        fields |= {"tree": brackets, "constituents": [self._describe(x, sentence) for x in spans]}
        best = {"best": [tree._asdict() for tree in self._rank(sentence)]} if self.best else {}
        return json.dumps(fields | best)

    def _describe(self, span: Span, sentence: Span) -> dict[str, Any]:
        return {
            "start": span.start_char - sentence.start_char,
            "end": span.end_char - sentence.start_char,
            "label": span.label_,
            **({"functions": getters.functions(span, self.prefix)} if self.functions else {}),
            "code": getters.code(span, self.prefix),
            "probability": round(getters.probability(span, self.prefix) or 0.0, 6),
        }

    def _rank(self, sentence: Span) -> list[RankedTree]:
        assert self.best
        parser, k = self.best
        return parser.best_trees(sentence, k, functions=self.functions) if len(sentence) else []


def _write_ranked(ranked: RankedTree) -> str:
    return f"{'-' if ranked.probability is None else f'{ranked.probability:.4g}'}\t{ranked.tree}\n"


def to_docbin(docs: Iterable[Doc]) -> bytes:
    stored = DocBin(store_user_data=True)
    for doc in docs:
        user_data(doc).pop(("._.", "trf_data", None, None), None)  # Kilobytes a token.
        stored.add(doc)
    return stored.to_bytes()
