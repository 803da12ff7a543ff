"""The components' scorer, for ``spacy evaluate`` and the training log."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

from spacy.tokens import Span
from spacy.training import Example
from spacy.util import registry

from ..errors import ParserkerError
from ..evaluation.labelled import LabelledScores
from ..evaluation.unlabelled import score_trees
from ..trees.tree import Phrase, Tree
from .getters import doc_constituents, is_labelled, labels
from .records import read_parses
from .references import TREE_KEY


@registry.scorers("spacy-parserker.Scorer.v1")
def make_scorer() -> Callable[..., dict[str, Any]]:
    return score


def score(examples: Iterable[Example], *, prefix: str = "", **kwargs: Any) -> dict[str, Any]:
    examples = [example for example in examples if TREE_KEY in example.reference.spans]
    name = prefix + "constituents"
    if not examples:
        return {f"spans_{name}_{part}": None for part in "prf"}
    pairs = [pair for example in examples for pair in _sentences(example, prefix)]
    scores = score_trees(
        (gold for gold, _ in pairs), ([x[:2] for x in found] for _, found in pairs)
    )
    headline: dict[str, Any] = dict(zip("prf", scores.sentence_means, strict=True))
    if any(r.is_labelled for eg in examples for r in read_parses(eg.predicted, prefix)):
        labelled = LabelledScores()
        for gold, found in pairs:
            labelled.add(gold, replace(gold, phrases=tuple(x for x in found if x.label)))
        headline = {**labelled.overall, "per_type": labelled.by_label}
    # ``spacy evaluate`` prints only spans_sc_* by default, so use those too if they are free.
    taken = prefix or any("sc" in example.reference.spans for example in examples)
    keys = [name] if taken else [name, "sc"]
    return {
        **{f"spans_{key}_{part}": value for key in keys for part, value in headline.items()},
        f"{name}_sentence_f": scores.sentence_f1,
        f"{name}_corpus_f": scores.corpus_f1,
        f"{name}_recall_per_label": scores.recall_by_label,
    }


def _sentences(example: Example, prefix: str) -> Iterator[tuple[Tree, list[Phrase]]]:
    """Each gold sentence, and the predicted spans over the gold tokens that start inside them."""
    gold, doc = example.reference, example.predicted
    if gold.text.rstrip() != doc.text.rstrip():
        raise ParserkerError(
            f"The gold and predicted texts differ, at {gold.text[:40]!r}. Parse the gold text."
        )
    offsets = [token.idx for token in gold]
    predicted = sorted(
        Phrase(bisect_left(offsets, span.start_char), bisect_left(offsets, span.end_char), label)
        for span in doc_constituents(doc, prefix)
        for label in (is_labelled(span, prefix) and labels(span, prefix)) or [""]
    )
    phrases = sorted(Phrase(span.start, span.end, span.label_) for span in gold.spans[TREE_KEY])
    for sent in gold.sents if gold.has_annotation("SENT_START") else [gold[:]]:
        tokens, tags = tuple(t.text for t in sent), tuple(t.tag_ for t in sent)
        yield Tree(tokens, tags, tuple(_within(phrases, sent))), _within(predicted, sent)


def _within(spans: list[Phrase], sent: Span) -> list[Phrase]:
    """The sorted spans that start in a sentence, counted from its start and cut at its end."""
    inside = spans[bisect_left(spans, (sent.start,)) : bisect_left(spans, (sent.end,))]
    return [
        Phrase(a - sent.start, min(b, sent.end) - sent.start, label) for a, b, label, *_ in inside
    ]
