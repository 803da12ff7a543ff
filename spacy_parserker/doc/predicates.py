"""Who did what to whom in parsed text."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from spacy.tokens import Doc, Span, Token

from ..analysis.predicates import list_predicates
from ..trees.arcs import measure_depths
from . import getters
from .placing import PlacedTree

LONGEST_QUOTATION = 300  # Tokens. No more than these are read before a sentence.


@dataclass(frozen=True)
class Argument:
    """A whole phrase, its head word, and its role, such as "nsubj" or "obj".

    guessed: a rule of thumb gave it this role, as it does the subject of a participle.
    """

    role: str
    head: Token
    span: Span
    guessed: bool


@dataclass(frozen=True)
class Predicate:
    """A verb, or the predicate after a copula, with its arguments in the text's order.

    text: its statement in the sentence's own words.
    particles: the other words of the verb, such as the "up" of "pick up".
    auxiliaries: those that it has or shares, and its copula.
    markers: words such as "if", "that" and "to" that open its clause.
    conjunctions: the "and" or "or" of the predicates that it is listed with.
    governor: the predicate that it depends on, if any.
    relation: that of its clause, such as "root", "ccomp" or "acl:relcl".
    mood: "statement", "question", "command", "conditional" or "subjunctive".
    plain: nothing in the grammar keeps it from being a statement of fact.
    """

    head: Token
    arguments: list[Argument] = field(hash=False)
    negated: bool
    passive: bool
    text: str
    particles: list[Token] = field(hash=False)
    auxiliaries: list[Token] = field(hash=False)
    markers: list[Token] = field(hash=False)
    conjunctions: list[Token] = field(hash=False)
    governor: "Predicate | None" = field(repr=False, compare=False)
    relation: str
    mood: str
    plain: bool


def find_predicates(text: Doc | Span, *, prefix: str = "") -> list[Predicate]:
    """The predicates of a Doc, or those whose head is in a Span, in the text's order."""
    if isinstance(text := getters.check_text(text), Doc):
        return [x for placed in getters.read_trees(text, prefix) for x in _place(placed)]
    trees = (getters.read_sentence(x, prefix) for x in getters.sentences_over(text, prefix))
    return [x for placed in trees for x in _place(placed) if text.start <= x.head.i < text.end]


def read_before(placed: PlacedTree) -> str:
    """The text before a sentence, in which a quotation may have begun."""
    start = placed.tokens[0].i if placed.tokens else 0
    return placed.span.doc[max(start - LONGEST_QUOTATION, 0) : start].text_with_ws


def _place(placed: PlacedTree) -> list[Predicate]:
    """A sentence's predicates over the Doc's tokens. Each is made after its governor."""

    def find_tokens(positions: Iterable[int]) -> list[Token]:
        return [placed.tokens[i] for i in positions]

    records = list_predicates(placed.tree, read_before(placed))
    numbers = {record.head: number for number, record in enumerate(records)}
    governors = [-1 if x.governor is None else numbers[x.governor] for x in records]
    depths = measure_depths(governors)
    found: dict[int, Predicate] = {}
    for number in sorted(range(len(records)), key=depths.__getitem__):
        record = records[number]
        found[number] = Predicate(
            head=placed.tokens[record.head],
            arguments=[
                Argument(x.role, placed.tokens[x.head], placed.make_span(x.start, x.end), x.guessed)
                for x in record.arguments
            ],
            negated=record.negated,
            passive=record.passive,
            text=record.text,
            particles=find_tokens(record.particles),
            auxiliaries=find_tokens(record.auxiliaries),
            markers=find_tokens(record.markers),
            conjunctions=find_tokens(record.conjunctions),
            governor=found.get(governors[number]),
            relation=record.relation,
            mood=record.mood,
            plain=record.plain,
        )
    return [found[number] for number in range(len(records))]
