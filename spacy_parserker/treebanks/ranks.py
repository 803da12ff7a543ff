"""The order in which a head takes in its dependents, so that phrases come out as Penn's do."""

from collections.abc import Sequence
from enum import IntEnum, auto

from .dependencies import SUBJECTS, Word

_IN_BASE = {"compound", "flat", "fixed", "goeswith", "det", "amod", "nummod", "clf"}
_IN_NOMINAL = _IN_BASE | {"nmod", "acl", "appos", "case"}
_IN_CLAUSE = SUBJECTS | {"discourse", "vocative", "dislocated", "orphan", "cc"}
_COMPLEMENTS = {"obj", "iobj", "obl", "xcomp", "ccomp"}
_CLAUSES = {"root", "ccomp", "xcomp", "advcl", "acl"}
_WEAK = {"Clitic": "Yes", "Reflex": "Yes", "PrepCase": "Npr", "Variant": "Short", "Emph": "No"}
_IBERIAN_CLITICS = {"se", "le", "les", "lhe", "lhes"}  # Their treebanks mark these in no way.
_ROMANCE_OF = {"de", "di", "d'", "d’"}


class Rank(IntEnum):
    """From the inside out. Each rank that a head uses closes one phrase."""

    BASE = auto()
    MODIFIER = auto()
    APPOSITION = auto()
    BASE_CONJUNCT = auto()
    POSTPOSITION = auto()
    PREPOSITION = auto()
    CASE_CONJUNCT = auto()
    VERB = auto()
    VERB_CONJUNCT = auto()
    AUXILIARY = auto()
    PREDICATE_CONJUNCT = auto()
    CLAUSE = auto()
    CLAUSE_CONJUNCT = auto()
    MARKER = auto()
    MARKER_CONJUNCT = auto()


Level = tuple[Rank, int]  # The number tells apart the auxiliaries of "will have gone".


def rank_dependents(head: Word, words: Sequence[Word]) -> dict[Word, Level]:
    """No dependent is below one that stands between it and the head."""
    ranks = _Ranker(head, words).rank_all()
    levels = {}
    before = [word for word in reversed(ranks) if word.index < head.index]
    for side in before, [word for word in ranks if word.index > head.index]:
        level, auxiliaries = (Rank.BASE, 0), 0
        for word in side:
            stacks = side is before and ranks[word] == Rank.AUXILIARY
            level = levels[word] = max(level, (ranks[word], auxiliaries if stacks else 0))
            auxiliaries += stacks and word.relation != "advmod"
    return levels


def acts_as_verb(word: Word, words: Sequence[Word]) -> bool:
    """Whether a word with another tag does what only a verb can.

    Celtic treebanks tag a verbal noun as a noun, and Korean ones a verb by its conjunctive ending.
    """
    if word.tag in ("VERB", "AUX") or word.relation == "amod" or word.find("cop"):
        return False
    if _has_light_verb(word):
        return False
    if word.tag in ("CCONJ", "SCONJ") and word.relation not in ("cc", "mark", "case", "fixed"):
        joins_verb = word.relation == "conj" and is_verb(words[(word.head or 0) - 1])
        return (
            joins_verb
            or word.relation in _CLAUSES
            or bool(word.find(*_COMPLEMENTS, *SUBJECTS, "aux", "advcl"))
        )
    inflected = word.tag == "NOUN" and bool({"VerbForm", "Mood"} & word.features.keys())
    return inflected and not word.find("det", "amod") or bool(word.find("obj"))


def is_verb(word: Word) -> bool:
    """A participle that is used as an adjective is none, and a noun with a light verb is one."""
    return (word.tag in ("VERB", "AUX") or _has_light_verb(word)) and word.relation != "amod"


def is_nominal(word: Word) -> bool:
    """Whether an adjective or an adverb stands for a noun, as in "the poor" or "from here"."""
    if word.tag == "ADJ":
        return bool(word.find("det")) and word.relation != "amod"
    is_argument = word.relation in (*SUBJECTS, "obj", "obl", "nmod", "advcl", "dislocated")
    has_modifier = word.relation != "advmod" and word.find("det", "amod", "nmod", "acl", "compound")
    return word.tag == "ADV" and bool(is_argument and not word.find("cop") or has_modifier)


def is_clitic(word: Word) -> bool:
    """Whether it is a weak pronoun, which leans on a verb. Each treebank has its way to say so."""
    is_marked = any(word.features.get(name) == value for name, value in _WEAK.items())
    is_marked |= word.form.lower() in _IBERIAN_CLITICS and word.features.get("PronType") == "Prs"
    return word.tag == "PRON" and not word.dependents and is_marked and word.relation != "nsubj"


def is_particle(word: Word) -> bool:
    return word.tag == "PART" or word.features.get("Polarity") == "Neg" and word.tag == "ADV"


def is_predicate(word: Word) -> bool:
    is_clause = word.tag == "ADJ" and word.relation in _CLAUSES and word.find("dislocated", "advcl")
    return is_verb(word) or bool(is_clause or word.find("cop", "aux", *SUBJECTS))


def is_finite(word: Word) -> bool:
    """Not every treebank gives verb forms, so a subject is taken as a sign too."""
    forms = [each.features for each in (word, *word.find("aux", "cop"))]
    marked = any(form.get("VerbForm") == "Fin" or "Mood" in form for form in forms)
    return marked or bool(word.find(*SUBJECTS))


def find_relative(head: Word, words: Sequence[Word]) -> Word | None:
    """The phrase such as "which" or "in whose house" that opens a subordinate clause."""
    opening = next((word for word in head.dependents if word.relation != "cc"), head)
    if opening.index >= head.index or opening.relation in ("mark", "advcl", "ccomp", "acl"):
        return None
    if head.relation in ("root", "parataxis") or opening.last - opening.first > 4:
        return None
    kinds = [
        word.features.get("PronType") or "" for word in words[opening.first : opening.last + 1]
    ]
    if any("Rel" in kind or "Int" in kind for kind in kinds):
        return opening
    follows_noun = head.subtype == "relcl" and (head.head or 0) <= head.index
    unmarked = opening.tag in ("PRON", "DET", "ADV") and "Person" not in opening.features
    return opening if follows_noun and unmarked and not head.find("mark") else None


class _Ranker:
    """What the rules need to know of one head, worked out once."""

    def __init__(self, head: Word, words: Sequence[Word]) -> None:
        self.head, self.words = head, words
        self.verb, self.predicate = is_verb(head), is_predicate(head)
        self.relative = find_relative(head, words) if self.predicate else None
        self.subjects, self.auxiliaries = head.find(*SUBJECTS), _find_auxiliaries(head)
        self.expletives = [word for word in head.find("expl") if _is_dummy_subject(word)]
        self.has_case, self.has_mark = bool(head.find("case")), bool(head.find("mark"))
        self.last_complement = max((word.index for word in head.find(*_COMPLEMENTS)), default=-1)
        # As in "the cats and dogs", which Penn leaves flat.
        self.flat_list = not head.find("flat", "compound") and all(
            len(word.dependents) == len(word.find("cc")) for word in head.find("conj")
        )
        # Where a predicate's adjuncts go. With no verb at all there is no verb phrase.
        self.adjunct = Rank.VERB if self.verb else Rank.AUXILIARY
        if not self.verb and not self.auxiliaries:
            self.adjunct = Rank.CLAUSE

    def rank_all(self) -> dict[Word, Rank]:
        """A conjunct's own "and" has no rank, and so stays outside it."""
        ranks: dict[Word, Rank] = {}
        previous, inner = Rank.BASE, self.head.dependents
        if self.head.relation == "conj" and inner and inner[0].relation == "cc":
            inner = inner[inner[0].index < self.head.index :]
        for word in inner:
            rank = self._rank_in_clause(word) if self.predicate else self._rank_in_nominal(word)
            # The "not" of "will not go" is the auxiliary's sister.
            clings = word.relation == "advmod" and is_particle(word) and rank == self.adjunct
            if clings and word.index < self.head.index and previous == Rank.AUXILIARY:
                rank = previous
            ranks[word] = previous = rank
        return ranks

    def _rank_in_nominal(self, word: Word) -> Rank:
        after = word.index > self.head.index
        if word.relation in ("case", "mark"):
            if word.tag == "PART" and self.head.subtype == "poss":
                return Rank.BASE  # As in (NP John 's).
            return Rank.POSTPOSITION if after else Rank.PREPOSITION
        if word.relation == "conj":
            if self.has_case and word.find("case"):
                return Rank.CASE_CONJUNCT
            return Rank.BASE if self.flat_list and not is_verb(word) else Rank.BASE_CONJUNCT
        if word.relation in ("appos", "parataxis", "list"):
            # As in "the poet Rumi".
            names_head = word.tag == "PROPN" and after and self.words[word.first - 1].tag != "PUNCT"
            return Rank.BASE if word.relation == "appos" and names_head else Rank.APPOSITION
        if self.head.tag in ("ADJ", "ADV", "VERB") and not is_nominal(self.head):
            return Rank.BASE
        if word.relation == "amod" and after and word.find(*_COMPLEMENTS, "nmod"):
            return Rank.MODIFIER
        if word.relation == "nmod" and not after:
            return Rank.MODIFIER if _has_adposition(word) else Rank.BASE
        if word.relation == "nmod" and _ends_compound(word):
            return Rank.BASE
        return Rank.BASE if word.relation in (*_IN_BASE, "advmod", "cc") else Rank.MODIFIER

    def _rank_in_clause(self, word: Word) -> Rank:
        after = word.index > self.head.index
        if word is self.relative:
            return Rank.MARKER
        if word.relation == "conj":
            return self._rank_conjunct(word)
        if not self.verb and self._describes_head(word):
            return self._rank_in_nominal(word)
        if word.relation in ("mark", "case"):
            return self._rank_marker(word)
        if word.relation in ("aux", "cop") and word not in self.auxiliaries:
            return self.adjunct  # A particle, or a pronoun that serves as a copula.
        if word.relation in ("aux", "cop"):
            inside = after and self.verb and word.index < self.last_complement
            return Rank.VERB if inside else Rank.AUXILIARY
        if word.relation in SUBJECTS and after and self.expletives:
            return self.adjunct
        if word.relation == "parataxis":
            return Rank.CLAUSE_CONJUNCT if after else Rank.CLAUSE
        if word.relation in _IN_CLAUSE or word in self.expletives:
            return Rank.CLAUSE
        return Rank.CLAUSE if not after and self._is_fronted(word) else self.adjunct

    def _is_fronted(self, word: Word) -> bool:
        """Whether a comma sets it off, or it has the subject's place, as in "Gestern kam er"."""
        is_set_off = self.words[word.last + 1].relation == "punct"
        if is_set_off and word.relation in ("advcl", "advmod", "ccomp", "obl"):
            return True
        subjects = self.subjects + self.expletives
        inverted = bool(subjects) and all(each.index > self.head.index for each in subjects)
        clings = is_particle(word) or is_clitic(word)
        return inverted and not clings and word.relation in (*_COMPLEMENTS, "advcl", "advmod")

    def _describes_head(self, word: Word) -> bool:
        """Whether it is part of the noun or adjective phrase that serves as the predicate."""
        if word.relation in _IN_NOMINAL:
            return True
        if self.head.tag not in ("ADJ", "ADV"):
            return False
        if word.relation == "advmod":
            return word.last + 1 == self.head.index and not is_particle(word)
        return word.relation in _COMPLEMENTS and word.index > self.head.index

    def _rank_marker(self, word: Word) -> Rank:
        after = word.index > self.head.index
        if after and word.index < self.last_complement:
            return self.adjunct
        if after and any(is_verb(each) for each in word.find("fixed")):
            return Rank.AUXILIARY  # As in the Japanese ている.
        if not after and word.tag == "PART" and not is_finite(self.head):
            return Rank.AUXILIARY  # The "to" of an infinitive.
        if not after and word.tag == "PART" and self.head.relation == "root":
            return self.adjunct
        if not after and any(subject.index < word.index for subject in self.subjects):
            return Rank.AUXILIARY if word.tag == "PART" else Rank.CLAUSE
        return Rank.CLAUSE if after and self.head.relation == "root" else Rank.MARKER

    def _rank_conjunct(self, word: Word) -> Rank:
        """A conjunct joins above the highest part that it has of its own."""
        if not is_predicate(word):
            if self.verb or word.find("orphan"):
                return Rank.CLAUSE_CONJUNCT if word.find("orphan") else Rank.PREDICATE_CONJUNCT
            return self._rank_in_nominal(word)
        marked = any(each.tag != "PART" for each in word.find("mark"))
        if (self.has_mark or self.relative) and (marked or find_relative(word, self.words)):
            return Rank.MARKER_CONJUNCT
        if word.find(*SUBJECTS):
            return Rank.CLAUSE_CONJUNCT
        shares_auxiliary = self.verb and not (word.find("aux", "cop", "mark") or is_finite(word))
        return Rank.VERB_CONJUNCT if shares_auxiliary else Rank.PREDICATE_CONJUNCT


def _has_light_verb(word: Word) -> bool:
    """As in the Turkish "yardım etti", which is "help did"."""
    verbs = (x for x in word.find("compound") if x.tag == "VERB" and x.index > word.index)
    return any(x.subtype == "lvc" or not x.subtype and word.relation in _CLAUSES for x in verbs)


def _find_auxiliaries(head: Word) -> list[Word]:
    return [word for word in head.find("aux", "cop") if word.tag in ("AUX", "VERB")]


def _has_adposition(word: Word) -> bool:
    return any(each.tag != "PART" or word.subtype != "poss" for each in word.find("case"))


def _ends_compound(word: Word) -> bool:
    """As in "pomme de terre" or "banco de dados", where English has nouns side by side."""
    follows_of = any(each.form.lower() in _ROMANCE_OF for each in word.find("case"))
    return follows_of and word.tag in ("NOUN", "PROPN") and not word.find("det", "nummod", "acl")


def _is_dummy_subject(word: Word) -> bool:
    """The "there" of "there is", and not the reflexive of French "se souvenir"."""
    return word.subtype == "subj" or not word.subtype and not is_clitic(word)
