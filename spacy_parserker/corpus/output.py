"""Parsed sentences as lines of text, or as a DocBin."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from spacy.tokens import Doc, DocBin, Span

from ..components.parserker import Parserker, RankedTree
from ..doc import getters
from ..doc.heading import describe_arcs, head_word, relation
from ..doc.records import user_data
from ..render import exports
from ..treebanks.brackets import write_tree
from ..trees.tree import Bounds, Tree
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
            yield self._write(sentence)

    def _write(self, sentence: Span) -> str:
        placed = getters.read_sentence(sentence, self.prefix) if len(sentence) else None
        tree = placed.tree if placed else Tree((), (), ())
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
        at = getters.locate_text(sentence) - sentence.start_char
        arcs = describe_arcs(placed, self.prefix, sentence.start_char) if placed else {}
        if self.format == "nested":
            nested = exports.to_json(tree, at, self.functions, arcs)
            return exports.dump_deep(fields | {"tree": nested})
        spans = getters.constituents(sentence, self.prefix) if placed else []
        described = [self._describe(span, sentence, bool(arcs)) for span in spans]
        fields |= {"tree": brackets, "constituents": described}
        if tree.arcs:
            fields["dependencies"] = [*_describe_tokens(tree, at, arcs)]
        best = {"best": [tree._asdict() for tree in self._rank(sentence)]} if self.best else {}
        return json.dumps(fields | best)

    def _describe(self, span: Span, sentence: Span, has_arcs: bool) -> dict[str, Any]:
        fields = {
            "start": span.start_char - sentence.start_char,
            "end": span.end_char - sentence.start_char,
            "label": span.label_,
            **({"functions": getters.functions(span, self.prefix)} if self.functions else {}),
            "code": getters.code(span, self.prefix),
            "probability": round(getters.probability(span, self.prefix) or 0.0, 6),
        }
        if has_arcs and (head := head_word(span, self.prefix)) is not None:
            fields["head"] = head.idx - sentence.start_char
            fields["relation"] = relation(span, self.prefix)
        return fields

    def _rank(self, sentence: Span) -> list[RankedTree]:
        assert self.best
        parser, k = self.best
        return parser.best_trees(sentence, k, functions=self.functions) if len(sentence) else []


def _describe_tokens(
    tree: Tree, at: int, arcs: dict[Bounds, dict[str, Any]]
) -> Iterator[dict[str, Any]]:
    for i, text in enumerate(tree.tokens):
        (start, end), own = tree.locate(i, i + 1), arcs[i, i + 1]
        place = {"start": at + start, "end": at + end}
        yield place | {"text": text, "pos": own["pos"]} | own["dependency"]


def _write_ranked(ranked: RankedTree) -> str:
    return f"{'-' if ranked.probability is None else f'{ranked.probability:.4g}'}\t{ranked.tree}\n"


def to_docbin(docs: Iterable[Doc]) -> bytes:
    stored = DocBin(store_user_data=True)
    for doc in docs:
        user_data(doc).pop(("._.", "trf_data", None, None), None)  # Kilobytes a token.
        stored.add(doc)
    return stored.to_bytes()
