"""English trees in the Penn style, with the seven categories and universal tags."""

from collections.abc import Iterable, Iterator

from spacy_parserker.analysis.tags import to_universal
from spacy_parserker.treebanks.phrases import CATEGORIES
from spacy_parserker.trees.tree import Phrase, Tree

RENAMED = {
    "SINV": "S", "SQ": "S", "SBARQ": "S", "QP": "NP", "WHNP": "NP", "WHPP": "PP",
    "WHADJP": "ADJP", "WHADVP": "ADVP",
}  # fmt: skip
DISSOLVED = {"CONJP", "INTJ", "LST", "NML", "NX", "PRN", "PRT"}


def make_universal(trees: Iterable[Tree]) -> Iterator[Tree]:
    """A tree is left out if it has a phrase, such as FRAG, that fits none of the categories."""
    for tree in trees:
        renamed = (Phrase(start, end, RENAMED.get(x, x)) for start, end, x, *_ in tree.phrases)
        phrases = tuple(dict.fromkeys(x for x in renamed if x.label not in DISSOLVED))
        whole = phrases and phrases[0][:2] == (0, len(tree.tokens))
        if whole and all(phrase.label in CATEGORIES for phrase in phrases):
            yield Tree(tree.tokens, tuple(to_universal(tree)), phrases)
