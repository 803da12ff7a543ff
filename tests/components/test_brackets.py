"""Users' spans with white space or punctuation at their ends."""
# ruff: noqa: F811

from itertools import combinations
from pathlib import Path

import pytest
from spacy.tokens import Doc

from spacy_parserker import draw

from ..invariants import check
from ..random_model import random_model  # noqa: F401

LABELLED = str(Path(__file__).parents[1] / "fixtures/v3/labelled")


def list_pairs(size):
    """Every two spans that do not cross."""
    pairs = combinations(combinations(range(size + 1), 2), 2)
    return [(x, y) for x, y in pairs if not x[0] < y[0] < x[1] < y[1]]


@pytest.mark.parametrize("text", ["Paris|\n", " |(|Yes|!|\n", "\t|go|\n|home|."])
@pytest.mark.parametrize("has_labeller", [False, True])
def test_each_span_is_a_node_with_a_head_and_no_x(make_nlp, random_model, has_labeller, text):
    nlp = make_nlp(pretrained=random_model if has_labeller else LABELLED, brackets="mine")
    words, docs = text.split("|"), []
    for pair in list_pairs(len(words)):
        docs.append(Doc(nlp.vocab, words, sent_starts=[not i for i in range(len(words))]))
        docs[-1].spans["mine"] = [docs[-1][start:end] for start, end in pair]
    for doc in nlp.pipe(docs):
        check(doc, binary=False)
        for span in (x for x in doc.spans["mine"] if any(token.is_alpha for token in x)):
            # A random model's arcs may well make a mark the head.
            assert (span._.head_word.is_alpha or has_labeller) and span._.head_word in span
            assert span._.head_word.text in str(draw(span, heads=True))
            if sum(not x.is_space for x in span) > 1:
                assert span._.labels
                assert not span._.parse_string.startswith("(X "), (doc.text, span.text)
