"""Score models on other languages: on real treebanks, and on the held-out converted trees."""

from collections.abc import Iterable
from dataclasses import replace

from spacy_parserker.components.pipelines import load_pipeline, parse_trees
from spacy_parserker.evaluation.calibration import score_probabilities
from spacy_parserker.evaluation.labelled import LabelledScores
from spacy_parserker.evaluation.unlabelled import right_branching, score_trees
from spacy_parserker.learning.judging import parse_gold
from spacy_parserker.learning.views import Views
from spacy_parserker.model.parser import ParserModel
from spacy_parserker.trees.punctuation import is_word
from spacy_parserker.trees.tree import Tree

from ..variables import Variables
from .gold import TREEBANKS, read_gold
from .tokenizing import over_spacy_tokens
from .ud import Treebanks, calibration_trees, held_out_trees


def measure(given: Variables) -> None:
    """``only`` names the treebanks to score on, and "UD" the converted trees."""
    views = Views(given.cache or None, 0.0, "fastest")
    loaded = {name: ParserModel.load(name) for name in given.model.split()}
    for language in given.only.split() or [*TREEBANKS, "UD"]:
        if language == "UD":
            treebanks = Treebanks(given.ud, given.chinese)
            characters = [over_spacy_tokens(x, "zh") for x in treebanks.held_out("zh")]
            for lang, gold in (held_out_trees(treebanks) | {"zh characters": characters}).items():
                print_converted(lang, gold, loaded, views)
            for name in (name for name, model in loaded.items() if model.network.book):
                print_calibration(name, calibration_trees(treebanks, part=2))
            continue
        gold = read_gold(given.nltk, language, given.half, given.draw)
        baseline = score_trees(gold, map(right_branching, gold)).sentence_f1
        print(f"{language}, {len(gold)} trees: right branching {100 * baseline:.1f}")
        for name, model in loaded.items():
            found = parse_gold(model, views, gold)
            print(f"  {name} {100 * score_spans(gold, found):.1f}", flush=True)


def print_converted(
    lang: str, gold: list[Tree], models: dict[str, ParserModel], views: Views
) -> None:
    print(f"{lang}, {len(gold)} converted trees:")
    for name, model in models.items():
        found = parse_gold(model, views, gold)
        line = f"  {name} {100 * score_spans(gold, found):.1f}"
        if model.network.book:
            scores = score_labels(gold, found)
            line += f", labelled {100 * scores.overall['f']:.1f}"
            line += f", tags {100 * scores.tag_accuracy:.1f}"
        print(line, flush=True)


def print_calibration(model: str, gold: list[Tree]) -> None:
    nlp, prefix = load_pipeline(model, "xx", "fastest", gpu=False)
    scores = score_probabilities(gold, [x.probabilities for x in parse_trees(nlp, prefix, gold)])
    for name, figure in (scores or {}).items():
        print(f"{model}, {name.replace('_', ' ')} on {len(gold)} converted trees: {figure:.3f}")


def score_spans(gold: list[Tree], predicted: list[Tree]) -> float:
    """Unlabelled sentence F1."""
    spans = ([phrase[:2] for phrase in tree.bracketed.phrases] for tree in predicted)
    return score_trees(gold, spans).sentence_f1


def score_labels(gold: Iterable[Tree], predicted: Iterable[Tree]) -> LabelledScores:
    """Labelled scores over words. Punctuation is given a tag that the scorer passes over."""
    scores = LabelledScores()
    for expected, found in zip(gold, predicted, strict=True):
        pairs = zip(expected.tokens, expected.tags, strict=True)
        tags = tuple(tag if is_word(token) else "," for token, tag in pairs)
        scores.add(replace(expected, tags=tags), found)
    return scores
