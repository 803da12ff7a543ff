"""Score the subjects and objects of ``find_predicates`` against enhanced dependencies.

Each model is given the treebank's words. An answer is right if it has the treebank's verb, the
head of its argument, and the kind: subject or object. A passive's subject is a subject. Left out
of the gold answers is an outer subject, such as "trouble" in "The trouble is that he left".
"""

import random
from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import mean

import spacy
from spacy.language import Language
from spacy.tokens import Doc, Token

from spacy_parserker import find_predicates
from spacy_parserker.benchmarks.timing import table
from spacy_parserker.components.pipelines import load_pipeline
from spacy_parserker.doc.texts import sentence_doc
from spacy_parserker.errors import check_setting
from spacy_parserker.running import run_function
from spacy_parserker.trees.tree import Tree

from .languages.ud import Varied, over_words

# The treebanks besides EWT that have enhanced dependencies and a test split.
OTHERS = (
    "cs_cac", "fi_tdt", "lt_alksnis", "nl_lassysmall", "pt_porttinari", "sk_snk", "sv_talbanken",
)  # fmt: skip
KINDS = {"nsubj": "subject", "nsubj:pass": "subject", "obj": "object"}
Answer = tuple[int, int, str]  # A verb, its argument's head, and the kind.


def score_predicates(
    folder: Path,
    half: str = "dev",
    english: str = "en_labelled en_labelled_small",
    baseline: str = "en_core_web_sm",
    multilingual: str = "xx_labelled",
    draw: int = 0,
    precision: str = "fp32",
) -> None:
    """Models are parted by spaces, and "" is none. ``draw`` limits each treebank's sentences.

    Enhanced dependencies lack what ``find_predicates`` marks as guessed, such as a participle's
    subject. So F1 leaves the guesses out, and the last column counts them too.
    """
    check_setting("half", half, half in ("dev", "test"), "dev or test")
    check_setting("draw", draw, draw >= 0, "0 for all, or more")

    def read(name: str) -> list[Tree]:
        sentences = Varied(folder).held_out(name, half)
        drawn = random.Random(0).sample(sentences, min(draw or len(sentences), len(sentences)))
        return [*map(over_words, drawn)]

    rows, gold = [], read("en_ewt")
    for model in english.split():
        nlp = load_pipeline(model, "en", precision)[0]
        rows.append((model, "en_ewt", len(gold), score_model(nlp, gold)))
    for model in baseline.split():
        found = [{*apply_rules(doc)} for doc in parse_words(spacy.load(model), gold)]
        rows.append((f"{model} and rules", "en_ewt", len(gold), score(gold, found)))
    for model in multilingual.split():
        nlp, scores = load_pipeline(model, "xx", precision)[0], []
        for name in OTHERS:
            scores.append(score_model(nlp, trees := read(name)))
            rows.append((model, name, len(trees), scores[-1]))
        rows.append((model, "mean", 0, [*map(mean, zip(*scores, strict=True))]))
    header = ["model", "treebank", "sentences", "precision", "recall", "F1", "F1 with guesses"]
    cells = ([a, b, str(n or ""), *(f"{100 * x:.1f}" for x in own), ""] for a, b, n, own in rows)
    print(table(header, [row[: len(header)] for row in cells]))


def parse_words(nlp: Language, gold: list[Tree]) -> Iterator[Doc]:
    return nlp.pipe(sentence_doc(nlp.vocab, (x.strip() or "." for x in t.tokens)) for t in gold)


def score_model(nlp: Language, gold: list[Tree]) -> list[float]:
    """Precision, recall and F1 without the guesses, and then F1 with them."""
    found = [dict(list_answers(doc)) for doc in parse_words(nlp, gold)]
    sure = ({answer for answer, guessed in each.items() if not guessed} for each in found)
    return [*score(gold, sure), score(gold, map(set, found))[2]]


def list_answers(doc: Doc) -> Iterator[tuple[Answer, bool]]:
    for predicate in find_predicates(doc):
        for x in predicate.arguments:
            if x.role in KINDS:
                yield (predicate.head.i, x.head.i, KINDS[x.role]), x.guessed


def score(gold: list[Tree], found: Iterable[set[Answer]]) -> list[float]:
    """Precision, recall and F1. Only the words that the treebank tags VERB count."""
    right = given = wanted = 0
    for tree, answers in zip(gold, found, strict=True):
        assert (arcs := tree.arcs)
        outer = {i for i, name in enumerate(arcs.relations) if name.endswith(":outer")}
        expected = {
            (a, b, KINDS[x]) for a, b, x in arcs.roles or () if x in KINDS and b not in outer
        }
        expected, answers = (
            {x for x in y if arcs.pos[x[0]] == "VERB"} for y in (expected, answers)
        )
        right += len(expected & answers)
        given, wanted = given + len(answers), wanted + len(expected)
    return [right / max(given, 1), right / max(wanted, 1), 2 * right / max(given + wanted, 1)]


def apply_rules(doc: Doc) -> Iterator[Answer]:
    """What a careful user gets from the labels of spaCy's English pipelines."""
    for verb in doc:
        for kind, words in ("subject", _find_subjects(verb)), ("object", _find_objects(verb)):
            for word in words:
                yield from ((verb.i, x.i, kind) for x in _resolve(word, verb))


def _under(word: Token, *labels: str) -> list[Token]:
    return [child for child in word.children if child.dep_ in labels]


def _find_subjects(verb: Token) -> list[Token]:
    """Its own, that of the verb that it is joined to, or that which controls it."""
    # Universal Dependencies makes a subject of "a leak" in "There is a leak".
    own = _under(verb, "attr") if _under(verb, "expl") else _under(verb, "nsubj", "nsubjpass")
    if own or _under(verb, "csubj", "expl"):
        return own
    if verb.dep_ == "xcomp":
        controller = verb.head.head if verb.head.dep_ == "acomp" else verb.head
        return _under(controller, "dobj", "dative") or _find_subjects(controller)
    return _find_subjects(verb.head) if verb.dep_ == "conj" else []


def _find_objects(verb: Token) -> list[Token]:
    """Its own, that of a verb that it is joined to, or the noun before a bare relative clause."""
    if own := _under(verb, "dobj"):
        return own
    # spaCy has "asked [him to go]" and "made [it easy]" as clauses.
    if raised := [y for x in _under(verb, "ccomp") if _is_small(x) for y in _under(x, "nsubj")]:
        return raised
    joined = (x for x in _under(verb, "conj") if x.i <= verb.i + 2 and x.tag_ == verb.tag_)
    if shared := [y for x in joined for y in _under(x, "dobj")]:
        return shared
    has_opener = any(x.tag_.startswith("W") for x in verb.subtree)
    is_bare = verb.dep_ == "relcl" and _under(verb, "nsubj") and not has_opener
    return [verb.head] if is_bare and not _under(verb, "xcomp", "ccomp") else []


def _is_small(clause: Token) -> bool:
    openers = _under(clause, "aux", "auxpass", "mark")
    return clause.tag_ in ("VB", "JJ") and all(x.tag_ == "TO" for x in openers)


def _resolve(word: Token, verb: Token) -> list[Token]:
    """A word and its conjuncts, or the noun that a relative pronoun stands for."""
    if word.is_ancestor(verb):
        return [word]
    if word.tag_ in ("WDT", "WP") and word.head.dep_ == "relcl":
        return [word.head.head]
    return [word, *(x for x in word.conjuncts if x.i > word.i)]


if __name__ == "__main__":
    run_function(score_predicates)
