"""The components' scorer, for ``spacy evaluate`` and the training log."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from spacy.training import Example
from spacy.util import registry

from ..errors import ParserkerError
from ..evaluation.labelled import LabelledScores
from ..evaluation.unlabelled import score_trees
from ..trees.tree import Tree
from .records import read_records
from .references import lay_over, list_gold_spans, list_spans


@registry.scorers("spacy-parserker.Scorer.v1")
def make_scorer() -> Callable[..., dict[str, Any]]:
    return score


def score(examples: Iterable[Example], *, prefix: str = "", **kwargs: Any) -> dict[str, Any]:
    examples, name = list(examples), prefix + "constituents"
    pairs = [pair for example in examples for pair in _pair_trees(example, prefix)]
    if not pairs:
        return {f"spans_{name}_{part}": None for part in "prf"}
    spans = ([phrase[:2] for phrase in found.phrases] for _, found in pairs)
    scores = score_trees((gold for gold, _ in pairs), spans)
    headline: dict[str, Any] = dict(zip("prf", scores.sentence_means, strict=True))
    if any(r.is_labelled for eg in examples for r in read_records(eg.predicted, prefix)):
        labelled = LabelledScores()
        for gold, found in pairs:
            labelled.add(gold, found.with_phrases(x for x in found.phrases if x.label))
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


def _pair_trees(example: Example, prefix: str) -> Iterator[tuple[Tree, Tree]]:
    """Each gold sentence's tree, and the predicted phrases that start in it, over its tokens."""
    gold, doc = example.reference, example.predicted
    if (expected := list_gold_spans(gold)) is None:
        return
    if gold.text.rstrip() != doc.text.rstrip():
        raise ParserkerError(
            f"The gold and predicted texts differ, at {gold.text[:40]!r}. Parse the gold text."
        )
    found = list_spans(doc, prefix)
    for sentence in gold.sents if gold.has_annotation("SENT_START") else [gold[:]]:
        yield lay_over(sentence, expected), lay_over(sentence, found)
