"""The trees that an example's reference Doc holds: a treebank's, or a teacher's."""

from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ..trees.tree import Phrase, Tree

TREE_KEY = "constituents"  # The span group. A span's kb_id has its function tags.


def reference_doc(vocab: Vocab, tree: Tree) -> Doc:
    """A Doc of a tree. It has no sentence marks, or ``--gold-preproc`` would drop its spans."""
    doc = Doc(vocab, words=list(tree.tokens), tags=list(tree.tags))
    doc.spans[TREE_KEY] = [
        Span(doc, *phrase[:3], kb_id=" ".join(phrase.functions)) for phrase in tree.phrases
    ]
    return doc


def reference_tree(reference: Doc, start: int, end: int) -> Tree:
    """The tree of tokens ``start`` to ``end``. A unary chain keeps the order of its spans."""
    spans = (span for span in reference.spans[TREE_KEY] if start <= span.start < end)
    phrases = [
        Phrase(s.start - start, min(s.end, end) - start, s.label_, tuple(s.kb_id_.split()))
        for s in spans
    ]
    phrases.sort(key=lambda phrase: (phrase.start, -phrase.end))
    tokens = reference[start:end]
    return Tree(tuple(t.text for t in tokens), tuple(t.tag_ for t in tokens), tuple(phrases))
