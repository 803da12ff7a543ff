"""Users' spans with white space or punctuation at their ends."""

from itertools import combinations
from pathlib import Path

import pytest
from spacy.tokens import Doc

from spacy_parserker import draw

from ..invariants import check

LABELLED = str(Path(__file__).parents[1] / "fixtures/v3/labelled")


def list_pairs(size):
    """Every two spans that do not cross."""
    pairs = combinations(combinations(range(size + 1), 2), 2)
    return [(x, y) for x, y in pairs if not x[0] < y[0] < x[1] < y[1]]


@pytest.mark.parametrize("text", ["Paris|\n", " |(|Yes|!|\n", "\t|go|\n|home|."])
def test_each_span_is_a_node_with_a_head(make_nlp, text):
    nlp = make_nlp(pretrained=LABELLED, brackets="mine")
    words, docs = text.split("|"), []
    for pair in list_pairs(len(words)):
        docs.append(Doc(nlp.vocab, words, sent_starts=[not i for i in range(len(words))]))
        docs[-1].spans["mine"] = [docs[-1][start:end] for start, end in pair]
    for doc in nlp.pipe(docs):
        check(doc, binary=False)
        for span in (x for x in doc.spans["mine"] if any(token.is_alpha for token in x)):
            assert span._.head_word.is_alpha and span._.head_word in span
            assert span._.head_word.text in str(draw(span, heads=True))
