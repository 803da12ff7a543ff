"""A person's Spans as corrections, which a sentence's record keeps from one call to the next."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterable
from difflib import get_close_matches
from itertools import combinations
from typing import Any, NamedTuple

from spacy.tokens import Span

from ..errors import ParserkerError, needs_categories
from ..model.binding import RELATIONS
from ..model.corrections import Claim, Corrections, crosses
from ..trees.categories import split_label
from ..trees.tree import Bounds
from . import getters
from .replacing import find_own_record
from .sentences import DocSentence

KEY = "corrections"  # In a record's values. There they count characters, as the rest does.


class Names(NamedTuple):
    """The categories and function tags that a model gives."""

    categories: Collection[str]
    functions: Collection[str]


def read_corrections(sentence: DocSentence, prefix: str) -> Corrections:
    """All that was said so far. A tree that no model made was said as a whole."""
    if not (record := find_own_record(sentence.span, prefix)):
        return Corrections()
    if KEY in record.values:
        starts, ends = _list_offsets(sentence)
        first, last = {x: i for i, x in enumerate(starts)}, {x: i for i, x in enumerate(ends, 1)}
        return Corrections.from_json(record.values[KEY]).renumber(first.get, last.get)
    if record.is_labelled and not record.values["bits"]:
        return Corrections.from_tree(getters.read_tree(sentence.span, prefix))
    return Corrections()


def make_values(sentence: DocSentence, said: Corrections) -> dict[str, Any]:
    """What a record needs, for ``read_corrections`` to find."""
    starts, ends = _list_offsets(sentence)
    return {KEY: said.renumber(starts.__getitem__, lambda i: ends[i - 1]).to_json()}


def add_spans(
    said: Corrections,
    sentence: DocSentence,
    add: Iterable[Span],
    remove: Iterable[Span],
    names: Names,
) -> Corrections:
    """The corrections with those of one call, which must not contradict each other."""
    added, removed = _locate(sentence, add, "add"), _locate(sentence, remove, "remove")
    functions = {tag for claim in said.claims for tag in claim.functions or ()}
    if names.categories:  # A person's own tree may have brought more.
        categories = {*names.categories, *(claim.category for claim in said.claims)} - {""}
        names = Names(categories, names.functions and {*names.functions, *RELATIONS, *functions})
    claims = [Claim(*bounds, *_read_label(span, sentence, names)) for bounds, span in added]
    for (one, span), (other, second) in combinations(added, 2):
        if crosses(one, other):
            raise ParserkerError(
                f"The spans {span.text[:40]!r} and {second.text[:40]!r} cross, so no tree has "
                "both. Add only one of them."
            )
    for bounds, span in removed:
        again = [x.category for x in claims if x[:2] == bounds]
        if again and not (span.label_ and all(x not in ("", span.label_) for x in again)):
            raise ParserkerError(f"{span.text[:40]!r} is in both add and remove. Leave one out.")
        if bounds == (0, len(sentence.tokens)) and not again:
            raise ParserkerError(
                "A sentence needs its top phrase. To change its category, add it with a label."
            )
        said = said.remove_span(*bounds)
    for claim in claims:
        said = said.add(*claim)
    return said


def _list_offsets(sentence: DocSentence) -> tuple[list[int], list[int]]:
    at, tokens = sentence.span.start_char, sentence.doc_tokens
    return [x.idx - at for x in tokens], [x.idx - at + len(x) for x in tokens]


def _locate(sentence: DocSentence, spans: Iterable[Span], name: str) -> list[tuple[Bounds, Span]]:
    """Each span, after its bounds among the tokens that are no white space."""
    own, places, found = sentence.span, [token.i for token in sentence.doc_tokens], []
    for span in [None] if isinstance(spans, Span) or not isinstance(spans, Iterable) else spans:
        if not isinstance(span, Span):
            raise ParserkerError(f"{name} takes a list of Spans, as in {name}=[doc[2:4]].")
        if span.doc is not own.doc or not own.start <= span.start <= span.end <= own.end:
            raise ParserkerError(
                f"The span {span.text[:40]!r} is not in the sentence {own.text[:40]!r}. "
                "Cut it from that sentence, in the same Doc."
            )
        bounds = bisect_left(places, span.start), bisect_left(places, span.end)
        first, last = sentence.words_within(*bounds)
        if bounds[0] == bounds[1] or first == last and name == "add":
            raise ParserkerError(f"The span {span.text[:40]!r} has no word. A phrase needs one.")
        found.append((bounds, span))
    return found


def _read_label(
    span: Span, sentence: DocSentence, names: Names
) -> tuple[str, tuple[str, ...] | None]:
    """A span's category and function tags. An entity's type is neither, and nor is a code."""
    label = span.label_
    category, functions = (label, ()) if label in names.categories else split_label(label)
    if category in names.categories:
        for tag in functions if names.functions else ():
            _check_name("function tag", tag, names.functions)
        return category, functions or None
    is_code = not names.categories and re.fullmatch("[0-9A-F]+", label)
    others = (span[0].ent_type_, *(given.label_ for given in sentence.given))
    if label and not is_code and label not in others:
        if not names.categories:
            raise needs_categories(category)
        _check_name("category", category, names.categories)
    return "", None


def _check_name(kind: str, name: str, known: Collection[str]) -> None:
    if name not in known:
        alike = get_close_matches(name.upper(), sorted(known), 1, 0.8)
        fix = f"Write {alike[0]!r}" if alike else f"Use one of {', '.join(sorted(known))}"
        raise ParserkerError(f"The model has no {kind} {name!r}. {fix}, or leave it out.")
