"""Score models on other languages: on real treebanks, and on the held-out converted trees."""

from collections.abc import Iterable
from dataclasses import replace
from random import Random

from spacy_parserker.components.pipelines import load_pipeline, parse_trees
from spacy_parserker.errors import check_setting
from spacy_parserker.evaluation.attachment import ArcScores
from spacy_parserker.evaluation.calibration import score_probabilities
from spacy_parserker.evaluation.labelled import LabelledScores
from spacy_parserker.evaluation.unlabelled import right_branching, score_trees
from spacy_parserker.learning.judging import parse_gold
from spacy_parserker.learning.views import Views
from spacy_parserker.model.parser import ParserModel
from spacy_parserker.trees.punctuation import is_word
from spacy_parserker.trees.tree import Tree

from ..english.measure import by_function
from ..variables import Variables
from .gold import TREEBANKS, read_gold
from .tokenizing import over_spacy_tokens
from .ud import CODES, VARIED, Treebanks, Varied, held_out, over_words


def measure(given: Variables) -> None:
    """``only`` names what to score on: a treebank, a language's code, or "UD" for all of those."""
    views = Views(given.cache or None, 0.0, "fastest")
    loaded = {name: ParserModel.load(name) for name in given.model.split()}
    treebanks, varied = Treebanks(given.ud, given.chinese), Varied(given.ud_more)
    for name in given.only.split() or [*TREEBANKS, "UD"]:
        if name in TREEBANKS:
            print_constituency(
                name, read_gold(given.nltk, name, given.half, given.draw), loaded, views
            )
            continue
        check_setting("only", name, name in (*CODES, "UD"), "names such as Dutch, de or UD")
        for lang in CODES if name == "UD" else [name]:
            sentences = held_out(lang, given.half, treebanks, varied)
            if given.draw:
                sentences = Random(0).sample(sentences, min(given.draw, len(sentences)))
            print_converted(lang, [*map(over_words, sentences)], loaded, views)
            if lang == "zh":
                characters = [over_spacy_tokens(x, lang) for x in sentences]
                print_converted("zh characters", characters, loaded, views)
        for model in (x for x in loaded if name == "UD" and loaded[x].network.book):
            drawn = (x for own in VARIED for x in varied.held_out(own, given.half)[:300:15])
            print_calibration(model, [*map(over_words, drawn)])


def print_constituency(
    language: str, gold: list[Tree], models: dict[str, ParserModel], views: Views
) -> None:
    baseline = score_trees(gold, map(right_branching, gold)).sentence_f1
    print(f"{language}, {len(gold)} trees: right branching {100 * baseline:.1f}")
    for name, model in models.items():
        print(f"  {name} {100 * score_spans(gold, parse_gold(model, views, gold)):.1f}", flush=True)


def print_converted(
    lang: str, gold: list[Tree], models: dict[str, ParserModel], views: Views
) -> None:
    print(f"{lang}, {len(gold)} converted trees:")
    for name, model in models.items() if gold else ():
        found = parse_gold(model, views, gold)
        scores = {"unlabelled": score_spans(gold, found)}
        if model.network.book:
            scores["labelled"] = score_labels(gold, found).overall["f"]
            tags = score_labels(map(by_function, gold), map(by_function, found)).by_label
            scores |= {tag: tags[tag]["f"] for tag in ("SBJ", "OBJ") if tag in tags}
        scores |= score_arcs(gold, found)
        print(f"  {name}:", ", ".join(f"{x} {100 * y:.1f}" for x, y in scores.items()), flush=True)


def print_calibration(model: str, gold: list[Tree]) -> None:
    nlp, prefix = load_pipeline(model, "xx", "fastest", gpu=False)
    scores = score_probabilities(gold, [x.probabilities for x in parse_trees(nlp, prefix, gold)])
    for name, figure in (scores or {}).items():
        print(f"{model}, {name.replace('_', ' ')} on {len(gold)} converted trees: {figure:.3f}")


def score_arcs(gold: Iterable[Tree], predicted: Iterable[Tree]) -> dict[str, float]:
    """The scores of the trees that have arcs on both sides. With no such tree there are none."""
    scores = ArcScores()
    for expected, found in zip(gold, predicted, strict=True):
        if expected.arcs and found.arcs:
            scores.add(expected.arcs, found.arcs)
    return scores.overall if scores.counts else {}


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
