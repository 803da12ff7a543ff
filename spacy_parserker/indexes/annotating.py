"""Running a pipeline over stored sentences, for the attributes that their trees lack."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..components.base import Parser
from ..corpus.streaming import gather
from ..doc.getters import read_trees
from ..doc.matching import give_attributes, list_annotated, read_attributes
from ..doc.texts import sentence_doc
from ..errors import ParserkerError
from ..patterns import Pattern
from ..trees.tree import Tree
from .hits import StoredSentence

BATCH_TOKENS = 2_000  # It is small, so that the first hits come soon.


def annotate(
    pattern: Pattern, sentences: Iterable[StoredSentence], nlp: Language
) -> Iterator[tuple[Pattern, StoredSentence]]:
    """Each sentence, with the pattern that sees its attributes. Its phrases stay as they are."""
    parsers: list[Any] = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, Parser)]
    prefix = parsers[0].settings.prefix if parsers else None
    for batch in gather(sentences, lambda x: len(x.tree.tokens), BATCH_TOKENS):
        with nlp.memory_zone():
            pairs = zip(batch, nlp.pipe([_make_doc(nlp, x) for x in batch]), strict=True)
            trees = [_fill_in(x.tree, doc, pattern, prefix) for x, doc in pairs]
        for sentence, tree in zip(batch, trees, strict=True):
            yield give_attributes(pattern, tree), sentence


def _make_doc(nlp: Language, sentence: StoredSentence) -> Doc:
    spaces = [a[1] < b[0] for a, b in pairwise(sentence.read_rows()[0]["tokens"])]
    # A parse leaves out white space, which a treebank may have as a token.
    words = (token.strip() or "." for token in sentence.tree.tokens)
    return sentence_doc(nlp.vocab, words, [*spaces, False])


def _fill_in(tree: Tree, doc: Doc, pattern: Pattern, prefix: str | None) -> Tree:
    """The tree, with the Doc's attributes and arcs where it has none of its own."""
    parsed = [] if prefix is None or tree.arcs else [x.tree for x in read_trees(doc, prefix)]
    if len(doc) != len(tree.tokens) or len(parsed) > 1:
        raise ParserkerError(
            f"The pipeline changed the tokens of {tree.text[:40]!r}, or split it. Search with a "
            "pipeline that lacks the component which does so."
        )
    wanted = pattern.attributes - ({"pos"} if tree.arcs else set())
    found = read_attributes([*doc], list_annotated(doc, wanted))
    arcs = parsed[0].arcs if parsed else tree.arcs
    return replace(tree, attributes={**found, **(tree.attributes or {})}, arcs=arcs)
