"""Phrases from Universal Dependencies, with seven of the Penn Treebank's categories."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from ..trees.tree import Phrase
from .dependencies import SUBJECTS, Word, link_words
from .ranks import (
    Level,
    Rank,
    acts_as_verb,
    find_relative,
    is_finite,
    is_nominal,
    is_particle,
    is_predicate,
    is_verb,
    rank_dependents,
)

CATEGORIES = ("S", "SBAR", "NP", "VP", "PP", "ADJP", "ADVP")
_BY_TAG = {"ADJ": "ADJP", "VERB": "ADJP", "ADV": "ADVP", "ADP": "PP", "INTJ": "ADVP"}
_FUNCTION_WORDS = {"case", "mark", "cc", "aux", "cop", "fixed", "goeswith"}
_FUNCTIONS = {"nsubj": ("SBJ",), "csubj": ("SBJ",), "obj": ("OBJ",), "iobj": ("IOBJ",)}
_NAME_PARTS = {"compound", "flat"}
_BARE_IF_ALONE = {"det", "amod", "nummod", "clf", "discourse"}


def make_phrases(words: Sequence[Word], origin: str) -> tuple[Phrase, ...]:
    """In pre-order. The first covers the sentence, and no other has punctuation at its ends.

    A word that acts as a verb is given that tag.
    """
    root, *others = link_words(words, origin)
    root.relation, root.subtype = "root", ""
    for word in root, *others:
        if acts_as_verb(word, words):
            word.tag = "VERB"
    phrases: list[Phrase] = []
    bare: set[Word] = set()
    for head in root, *others:
        levels = rank_dependents(head, words)
        bare.update(x for x in head.dependents if x not in levels or _is_bare(x, levels[x][0]))
        if head not in bare:
            *inner, outer = _close_phrases(head, levels, words)
            phrases += [outer._replace(functions=_choose_functions(head)), *reversed(inner)]
    phrases[0] = Phrase(0, len(words), phrases[0].label)
    return tuple(sorted(phrases, key=lambda phrase: (phrase.start, -phrase.end)))


def _is_bare(word: Word, rank: Rank) -> bool:
    """Whether it heads no phrase, like each word of "the old oil company"."""
    if word.relation in _FUNCTION_WORDS:
        return True
    if word.relation in _NAME_PARTS or word.subtype == "desc":  # The latter is a title.
        return len(word.dependents) == len(word.find(*_NAME_PARTS, "amod", "nummod", "fixed"))
    if len(word.dependents) > len(word.find("cc")):
        return False
    if word.relation in ("advmod", "conj") and rank == Rank.BASE:
        return True
    possessive = word.subtype == "poss" and word.tag in ("PRON", "DET")
    return word.relation in _BARE_IF_ALONE or is_particle(word) or possessive


def _choose_functions(head: Word) -> tuple[str, ...]:
    """The function tags of a word's largest phrase. A bare ``obl:arg`` is a dative or the like."""
    if head.relation == "obl" and head.subtype == "arg" and not head.find("case"):
        return ("IOBJ",)
    return _FUNCTIONS.get(head.relation, ())


def _close_phrases(
    head: Word, levels: dict[Word, Level], words: Sequence[Word]
) -> Iterator[Phrase]:
    """The phrases of one head, from the inside out."""
    by_level = groupby(sorted(levels, key=levels.__getitem__), key=levels.__getitem__)
    groups = {level: list(group) for level, group in by_level}
    for rank in _implied_ranks(head, {rank for rank, _ in groups}):
        groups.setdefault((rank, 0), [])
    start, end, label = head.index, head.index + 1, ""
    for (rank, _), group in sorted(groups.items(), key=lambda item: item[0]):
        start = min([start, *(word.first for word in group)])
        end = max([end, *(word.last + 1 for word in group)])
        label = _choose_label(head, rank, group, words) or label
        yield Phrase(start, end, label)


def _implied_ranks(head: Word, used: set[Rank]) -> Iterator[Rank]:
    """The ranks that close a phrase even with no dependent, as S does in "(S (VP to go))"."""
    yield Rank.VERB if is_verb(head) else Rank.BASE
    if not is_predicate(head):
        return
    follows_head = (head.head or 0) <= head.index
    participle = head.relation == "acl" and follows_head and head.subtype != "relcl"
    participle = participle and not head.find("mark") and not is_finite(head)
    if max(used, default=Rank.BASE) > Rank.CLAUSE or not (participle or head.relation == "conj"):
        yield Rank.CLAUSE
    reported = head.relation == "ccomp" and head.find(*SUBJECTS)
    if follows_head and (reported or head.subtype == "relcl"):
        yield Rank.MARKER


def _choose_label(head: Word, rank: Rank, group: list[Word], words: Sequence[Word]) -> str:
    """Empty for a list of conjuncts, which takes the label of the first."""
    if rank == Rank.BASE:
        if is_nominal(head):
            return "NP"
        return "ADVP" if head.relation == "advmod" else _BY_TAG.get(head.tag, "NP")
    if rank in (Rank.POSTPOSITION, Rank.PREPOSITION):
        # A particle, such as the Chinese 的 after an adjective, leaves the category as it is.
        return "" if all(word.tag == "PART" for word in group) else "PP"
    if rank in (Rank.VERB, Rank.AUXILIARY):
        return "VP"
    if rank == Rank.MARKER:
        # As in "after leaving".
        governed = any(word.relation in ("mark", "case") and word.tag == "ADP" for word in group)
        governed |= bool(group) and head.features.get("VerbForm") in ("Ger", "Inf")
        return "PP" if governed and not (is_finite(head) or find_relative(head, words)) else "SBAR"
    return "S" if rank == Rank.CLAUSE else ""
