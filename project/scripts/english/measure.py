"""Score a labelled English model on news, MASC and GUM, with its function tags."""

from dataclasses import replace

from spacy_parserker.benchmarks.timing import table
from spacy_parserker.evaluation.labelled import LabelledScores
from spacy_parserker.learning.judging import parse_gold
from spacy_parserker.learning.views import Views
from spacy_parserker.model.parser import ParserModel
from spacy_parserker.model.sentence import Sentence
from spacy_parserker.treebanks.penn import read_treebank
from spacy_parserker.trees.labels import collapse
from spacy_parserker.trees.tree import Phrase, Tree

from ..assets import choose_treebank
from ..variables import Variables
from .mix import Corpora

CATEGORIES = ("NP", "VP", "PP", "S", "SBAR", "SINV", "QP")
FUNCTIONS = ("SBJ", "PRD", "TMP", "LOC", "MNR", "PRP", "VOC")


def measure(given: Variables) -> None:
    parser, corpora = ParserModel.load(given.model), Corpora(given.masc, given.gum)
    views = Views(given.cache or None, 0.0, given.precision)
    golds = {
        "news": read_treebank([choose_treebank(given.treebank, given.half)]),
        "MASC": corpora.held_out("masc", given.half),
        "GUM": corpora.held_out("gum", given.half),
    }
    columns = []
    for gold in golds.values():
        found = parse_gold(parser, views, gold)
        columns.append(score(gold, found) | score_forced(parser, views, gold, found))
    rows = [[name, *(column[name] for column in columns)] for name in columns[0]]
    print(table([f"{given.model}, {given.half}", *golds], rows))


def score_forced(
    parser: ParserModel, views: Views, gold: list[Tree], predicted: list[Tree]
) -> dict[str, str]:
    """Force each sentence's missed brackets of two words or more, and judge their categories."""
    verdicts: list[bool] = []
    for expected, found in zip(gold, predicted, strict=True):
        plain = Sentence(expected.tokens)
        wanted, had = (collapse(tree, plain.words) for tree in (expected, found))
        if missed := [x for x in wanted if x not in had]:
            forced = Sentence(expected.tokens, None, map(plain.tokens_of, missed))
            [vectors] = views.read_clean(parser.encoder, [forced.tokens])
            [tree] = parser.parse_sentences([forced], None, {forced: vectors})
            labels = collapse(tree, plain.words)
            verdicts += (labels.get(x) == wanted[x] for x in missed)
    share = f"{100 * sum(verdicts) / max(len(verdicts), 1):.1f} of {len(verdicts)}"
    return {"right categories of forced brackets": share}


def score(gold: list[Tree], predicted: list[Tree]) -> dict[str, str]:
    """Figures by name. A function tag is right if a gold phrase with the same words has it."""
    brackets, functions = LabelledScores(), LabelledScores()
    signs: list[bool] = []
    for expected, found in zip(gold, predicted, strict=True):
        brackets.add(expected, found)
        functions.add(by_function(expected), by_function(found))
        signs += (tag == "$" for x, tag in zip(found.tokens, found.tags, strict=True) if x == "$")
    figures = {"trees": str(len(gold))}
    for name, share in zip(("precision", "recall", "F1"), brackets.overall.values(), strict=True):
        figures[name] = f"{100 * share:.1f}"
    figures["tags"] = f"{100 * brackets.tag_accuracy:.1f}"
    figures["dollar signs tagged $"] = f"{sum(signs)} of {len(signs)}"
    has_functions = any(phrase.functions for tree in gold for phrase in tree.phrases)
    for labels, scores in (CATEGORIES, brackets.by_label), (FUNCTIONS, functions.by_label):
        for label in labels:
            shares = scores.get(label) if has_functions or label in CATEGORIES else None
            figure = shares and f"{100 * shares['f']:.1f} ({100 * shares['r']:.1f})"
            figures[f"{label} F1 (recall)"] = figure or "-"
    return figures


def by_function(tree: Tree) -> Tree:
    """A tree with a phrase for each function tag, which is its label."""
    phrases = (Phrase(x.start, x.end, tag) for x in tree.phrases for tag in x.functions)
    return replace(tree, phrases=tuple(phrases))
