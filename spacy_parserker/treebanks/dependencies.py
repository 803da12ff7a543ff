"""A sentence's dependencies, rearranged so that each word heads one unbroken span."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..errors import ParserkerError

SUBJECTS = {"nsubj", "csubj"}


@dataclass(eq=False)
class Word:
    """A word of Universal Dependencies (de Marneffe et al. 2021).

    index: its place in the sentence, from 0.
    head: the number of its head, from 1, or 0 for the root.
    relation, subtype: the two parts of a name such as ``nmod:poss``.
    dependents, first, last: set by ``link_words``. The last two are the ends of its span.
    """

    index: int
    form: str
    tag: str
    head: int | None
    relation: str
    subtype: str = ""
    features: Mapping[str, str | None] = field(default_factory=dict)
    dependents: list["Word"] = field(default_factory=list, repr=False)
    first: int = 0
    last: int = 0

    def find(self, *relations: str) -> list["Word"]:
        """Its dependents that have one of these relations."""
        return [word for word in self.dependents if word.relation in relations]


def link_words(words: Sequence[Word], origin: str) -> list[Word]:
    """The words less punctuation, each after its head, and with its dependents in order."""
    order = _order_from_root(words, origin)
    for word in order[1:]:
        if word.relation == "punct" and word.dependents:
            word.relation = "dep"
    kept = [order[0], *(word for word in order[1:] if word.relation != "punct")]
    places = {index: place for place, index in enumerate(sorted(word.index for word in kept))}
    passed_up: dict[Word, list[Word]] = {}
    for word in reversed(kept):
        own = [each for each in word.dependents if each.relation != "punct"]
        lifted = [each for dependent in own for each in passed_up.pop(dependent)]
        passed_up[word] = _take_neighbours(word, own + lifted, places)
        _share_postpositions(word)
    return _list_downwards(order[0])


def _order_from_root(words: Sequence[Word], origin: str) -> list[Word]:
    """Further roots, which some parsers give, are set beside the first."""
    roots = [word for word in words if word.head == 0]
    for word in words:
        if word.head and 0 < word.head <= len(words):
            words[word.head - 1].dependents.append(word)
    for word in roots[1:]:
        word.relation = "punct" if word.tag == "PUNCT" else "parataxis"
        roots[0].dependents.append(word)
    order = _list_downwards(roots[0]) if roots else []
    if len(order) < len(words):
        stray = min(word.index for word in set(words).difference(order)) + 1
        raise ParserkerError(
            f"{origin}: in this sentence, the heads of word {stray} do not lead to a root. "
            "Give each word its head's number in column 7, and the root 0."
        )
    return order


def _list_downwards(root: Word) -> list[Word]:
    order = [root]
    for word in order:
        order.extend(word.dependents)
    return order


def _take_neighbours(head: Word, offered: list[Word], places: Mapping[int, int]) -> list[Word]:
    """Keep the dependents that reach the head with no gap, and return those that cannot."""
    by_last, by_first = {places[x.last]: x for x in offered}, {places[x.first]: x for x in offered}
    head.first = head.last = head.index
    head.dependents = []
    while word := by_last.get(places[head.first] - 1):
        head.dependents.append(word)
        head.first = word.first
    head.dependents.reverse()
    while word := by_first.get(places[head.last] + 1):
        head.dependents.append(word)
        head.last = word.last
    stranded = [word for word in offered if not head.first <= word.index <= head.last]
    for word in stranded:
        # These say what kind of phrase their own head makes, which is untrue of a higher one.
        if word.relation in ("case", "mark", "cop", "conj"):
            word.relation = "dep"
    return stranded


def _share_postpositions(head: Word) -> None:
    """In "cats and dogs with", the postposition hangs from the last conjunct but governs all."""
    if not head.dependents or head.find("case"):
        return
    conjunct = head.dependents[-1]
    if conjunct.relation == "conj" and conjunct.index > head.index and conjunct.dependents:
        marker = conjunct.dependents[-1]
        if marker.relation == "case" and marker.index > conjunct.index:
            head.dependents.append(conjunct.dependents.pop())
            conjunct.last = max([conjunct.index, *(word.last for word in conjunct.dependents)])
