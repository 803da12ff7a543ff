"""How a file of trees writes its words, and which of its leaves are not words at all."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from .categories import WRAPPERS, names_phrase, split_label
from .scanning import Bracket

FAILURE = "SENTENCE_SKIPPED_OR_UNPARSABLE"
_NOT_TEXT = ("-NONE-", "-DFL-")  # Empty elements, and Switchboard's marks of disfluency.
_TRACE = re.compile(r"\*([^*]+\*)?([-=]\d+)*")
_HISTORICAL = re.compile(r"\((ID\s|IP-(MAT|SUB))")
_LEAF_NOTE = re.compile(r"\((lemma|exp_[a-z]+)\s")
# In a corpus with no -NONE-, a 0 or an asterisk is still a word under these tags.
_LITERAL_TAG = re.compile(r"NUM.*|CD|SYM|PU.*|FW|LS|\W+")


class Leaves(Enum):
    TAGGED = auto()  # (NN flour), or with several words in one token (NNP New York)
    LEMMAS = auto()  # (ncfs000 harinas harina)
    NOTES = auto()  # (no brauð (lemma brauð))
    BRACKETED = auto()  # (NN (tepung terigu))
    UNTAGGED = auto()  # (NP the flour)


@dataclass(frozen=True)
class Dialect:
    """``historical``: empty elements have ordinary labels, as in the Penn historical corpora."""

    leaves: Leaves
    historical: bool

    def is_empty(self, label: str, word: str) -> bool:
        """Whether a word that stands right under this label is a trace, or the like."""
        if word == "0":
            category = split_label(label)[0]
            if self.historical:
                return not _LITERAL_TAG.fullmatch(category) and category not in ("N", "NPR")
            return category == "SBAR" or category[:1] == "W" and names_phrase(label)
        if not _TRACE.fullmatch(word):
            return False
        if self.historical:
            return word != "*" or not _LITERAL_TAG.fullmatch(label)
        if self.leaves is Leaves.TAGGED:
            return names_phrase(label)
        return word != "*" or self.leaves is Leaves.UNTAGGED or names_phrase(label)

    def is_annotation(self, bracket: Bracket, parent: Bracket) -> bool:
        """Whether a bracket holds a remark on the text, and none of the text."""
        label = bracket[0]
        if label == "ID":
            return parent[0] in WRAPPERS and len(parent) > 2 or self.historical
        if label == "META":  # In other treebanks it is a phrase, such as a stage direction.
            fields = (item[0] for item in bracket[1:] if isinstance(item, list))
            return any(field.startswith(("ID", "URL", "COMMENT")) for field in fields)
        return label in ("CODE", "METADATA") or label.startswith(_NOT_TEXT)


def find_dialect(text: str, sample: Sequence[Bracket]) -> Dialect:
    """The dialect of a text, some of whose trees are ``sample``."""
    historical = "-NONE-" not in text and bool(_HISTORICAL.search(text))
    return Dialect(Leaves.NOTES if _LEAF_NOTE.search(text) else _find_leaves(sample), historical)


def is_innermost(bracket: Bracket) -> bool:
    return list not in map(type, bracket)


def _find_leaves(sample: Sequence[Bracket]) -> Leaves:
    leaves, alone, loose, phrases = [], 0, 0, set()
    for bracket, parent in _walk(sample):
        if not is_innermost(bracket):
            phrases.add(split_label(bracket[0])[0])
            loose += sum(isinstance(item, str) for item in bracket[1:])
        elif _holds_word(bracket, parent):
            leaves.append(bracket)
            alone += len(parent) == 2
    sizes = [len(leaf) - 1 for leaf in leaves]
    if alone >= 0.8 * len(leaves) and sizes.count(0) > 0.3 * len(leaves):
        return Leaves.BRACKETED
    in_phrases = (x for x in leaves if names_phrase(x[0]) or split_label(x[0])[0] in phrases)
    untagged = loose + sum(len(leaf) - 1 for leaf in in_phrases)
    words = loose + sum(sizes)
    # Where every bracket has one word, as in (S (NP Dogs) (VP bark)), the labels are tags.
    if 2 * untagged > words and 10 * (words - len(sizes) + sizes.count(0)) > words:
        return Leaves.UNTAGGED
    return Leaves.LEMMAS if sizes.count(2) > 0.9 * len(sizes) else Leaves.TAGGED


def _holds_word(innermost: Bracket, parent: Bracket) -> bool:
    if innermost[0] in ("", FAILURE) or not parent and len(innermost) == 1:
        return False
    return len(innermost) != 2 or not _TRACE.fullmatch(innermost[1])


def _walk(roots: Sequence[Bracket]) -> Iterator[tuple[Bracket, Bracket]]:
    """Each bracket and its parent, less annotations."""
    waiting: list[tuple[Bracket, Bracket]] = [(root, []) for root in roots]
    while waiting:
        bracket, parent = waiting.pop()
        if bracket[0] not in ("CODE", "ID", "META", *_NOT_TEXT):
            yield bracket, parent
            waiting += ((item, bracket) for item in bracket if isinstance(item, list))
