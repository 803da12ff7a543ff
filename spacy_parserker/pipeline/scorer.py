"""Gold trees as Docs, and the component's scorer."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import registry
from spacy.vocab import Vocab

from ..errors import ParserkerError
from ..evaluation.unlabelled import Bounds, Scores
from ..trees.tree import Phrase, Tree
from .getters import doc_constituents
from .sentences import has_sentences

GOLD_KEY = "constituents"


def gold_doc(vocab: Vocab, tree: Tree) -> Doc:
    """It has no sentence marks: with them, ``--gold-preproc`` would drop its spans."""
    doc = Doc(vocab, words=list(tree.tokens), tags=list(tree.tags))
    doc.spans[GOLD_KEY] = [Span(doc, *phrase) for phrase in tree.phrases]
    return doc


@registry.scorers("spacy-parserker.Scorer.v1")
def make_scorer() -> Callable[..., dict[str, Any]]:
    return score


def score(examples: Iterable[Example], *, prefix: str = "", **kwargs: Any) -> dict[str, Any]:
    examples = [example for example in examples if GOLD_KEY in example.reference.spans]
    name = prefix + "constituents"
    if not examples:
        return {f"spans_{name}_{part}": None for part in "prf"}
    scores = Scores()
    for example in examples:
        for gold, predicted in _sentences(example, prefix):
            scores.add(gold, predicted)
    scores.check()
    # ``spacy evaluate`` prints only spans_sc_* by default, so use those too if they are free.
    taken = prefix or any("sc" in example.reference.spans for example in examples)
    means = dict(zip("prf", scores.sentence_means, strict=True))
    return {
        **{
            f"spans_{key}_{part}": means[part]
            for key in [name] + ["sc"] * (not taken)
            for part in means
        },
        f"{name}_corpus_f": scores.corpus_f1,
        f"{name}_recall_per_label": scores.recall_by_label,
    }


def _sentences(example: Example, prefix: str) -> Iterator[tuple[Tree, list[Bounds]]]:
    """The two Docs' tokens may differ: a span covers the gold tokens that start inside it."""
    gold, doc = example.reference, example.predicted
    if gold.text.rstrip() != doc.text.rstrip():
        raise ParserkerError(
            f"The gold and predicted texts differ, at {gold.text[:40]!r}. Parse the gold text."
        )
    offsets = [token.idx for token in gold]
    predicted = sorted(
        (bisect_left(offsets, span.start_char), bisect_left(offsets, span.end_char))
        for span in doc_constituents(doc, prefix)
    )
    phrases = sorted((span.start, span.end, span.label_) for span in gold.spans[GOLD_KEY])
    for sent in gold.sents if has_sentences(gold) else [gold[:]]:
        tokens, tags = tuple(t.text for t in sent), tuple(t.tag_ for t in sent)
        tree = Tree(tokens, tags, tuple(Phrase(*each) for each in _within(phrases, sent)))
        yield tree, _within(predicted, sent)


def _within(spans: list[Any], sent: Span) -> list[Any]:
    """Those sorted spans that start in a sentence, counted from its start and cut at its end."""
    inside = spans[bisect_left(spans, (sent.start,)) : bisect_left(spans, (sent.end,))]
    return [(a - sent.start, min(b, sent.end) - sent.start, *rest) for a, b, *rest in inside]
