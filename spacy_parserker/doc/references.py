"""The gold trees of an example's reference Doc: a treebank's, or a teacher's."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence

from spacy.tokens import Doc, Span, Token
from spacy.vocab import Vocab

from ..trees.tree import Phrase, Tree
from . import getters
from .records import list_prefixes, read_records

TREE_KEY = "constituents"  # The span group. A span's kb_id has its function tags.


def reference_doc(vocab: Vocab, tree: Tree) -> Doc:
    """A Doc of a tree. It has no sentence marks, or ``--gold-preproc`` would drop its spans."""
    doc = Doc(vocab, words=list(tree.tokens), tags=list(tree.tags))
    doc.spans[TREE_KEY] = [Span(doc, *x[:3], kb_id=" ".join(x.functions)) for x in tree.phrases]
    return doc


def list_gold_spans(reference: Doc) -> list[Span] | None:
    """A reference's phrases, from its span group or as ``from_tree`` left them. None if neither."""
    if TREE_KEY in reference.spans:
        return sorted(reference.spans[TREE_KEY], key=lambda span: span.start)
    for prefix in list_prefixes(reference):
        records = read_records(reference, prefix)
        # A model's own trees have codes, and are no gold.
        if records and all(x.is_labelled and not x.values["bits"] for x in records):
            return list_spans(reference, prefix)
    return None


def list_spans(doc: Doc, prefix: str) -> list[Span]:
    """A Span for each phrase of a parsed Doc, as the span group would have them."""
    return [
        Span(doc, own[x.start].i, own[x.end - 1].i + 1, x.label, kb_id=" ".join(x.functions))
        for tree, _, own, *_ in getters.read_trees(doc, prefix)
        for x in tree.phrases
    ]


def lay_over(tokens: Iterable[Token], spans: Sequence[Span]) -> Tree:
    """A tree of some tokens, from those of the sorted spans that start among them.

    The spans may be another Doc's, with the same text. A unary chain keeps the order of its spans.
    """
    own = [token for token in tokens if not token.text.isspace()]
    offsets = [token.idx for token in own]
    edges = (offsets[0], offsets[-1] + len(own[-1])) if own else (0, 0)
    first, last = (bisect_left(spans, x, key=getters.locate_text) for x in edges)
    phrases = (
        Phrase(
            bisect_left(offsets, span.start_char),
            bisect_left(offsets, span.end_char),
            span.label_,
            tuple(span.kb_id_.split()),
        )
        for span in spans[first:last]
    )
    bare = Tree(tuple(token.text for token in own), tuple(token.tag_ for token in own), ())
    return bare.with_phrases(phrase for phrase in phrases if phrase.start < phrase.end)
