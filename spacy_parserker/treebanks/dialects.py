"""How a file of trees writes its words, and which of its leaves are not words at all."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from ..trees.categories import WRAPPERS, names_phrase, split_label
from .scanning import Bracket

FAILURE = "SENTENCE_SKIPPED_OR_UNPARSABLE"
# Empty elements, Switchboard's marks of disfluency, and Negra's traces such as *T1*.
_NOT_TEXT = ("-NONE-", "-DFL-", "*T")
_TRACE = re.compile(r"\*([^*]+\*)?([-=]\d+)*")
_HISTORICAL = re.compile(r"\((ID\s[^()\d]*\d|IP-(MAT|SUB))")
_LEAF_NOTE = re.compile(r"\((lemma|exp_[a-z]+)\s")
# In a corpus with no -NONE-, a 0 or an asterisk is still a word under these tags.
_LITERAL_TAG = re.compile(r"NUM.*|CD|SYM|PU.*|FW|LS|\W+")


class Leaves(Enum):
    TAGGED = auto()  # (NN flour), or with several words in one token (NNP New York)
    LEMMAS = auto()  # (ncfs000 harinas harina)
    NOTES = auto()  # (no brauð (lemma brauð))
    BRACKETED = auto()  # (NN (tepung terigu))
    UNTAGGED = auto()  # (NP the flour)
    UNLABELLED = auto()  # ( ( the flour ) came )
    SINGLE = auto()  # (NN flour), but two words in one bracket are two tokens


@dataclass(frozen=True)
class Dialect:
    """``historical``: empty elements have ordinary labels, as in the Penn historical corpora."""

    leaves: Leaves
    historical: bool

    def is_empty(self, label: str, word: str) -> bool:
        """Whether a word that stands right under this label is a trace, or the like."""
        if self.leaves is Leaves.UNLABELLED:
            return False
        if word == "0":
            category = split_label(label)[0]
            if self.historical:
                return not _LITERAL_TAG.fullmatch(category) and category not in ("N", "NPR")
            return category == "SBAR" or category[:1] == "W" and names_phrase(label)
        if not _TRACE.fullmatch(word):
            return False
        if self.historical:
            return word != "*" or not _LITERAL_TAG.fullmatch(label)
        if self.leaves in (Leaves.TAGGED, Leaves.SINGLE):
            return names_phrase(label)
        return word != "*" or names_phrase(label)

    def is_annotation(self, bracket: Bracket, parent: Bracket) -> bool:
        """Whether a bracket holds a remark on the text, and none of the text."""
        label = bracket[0]
        if label == "ID":
            return len(parent) > 2 and parent[0] in WRAPPERS or self.historical
        if label == "META":  # In other treebanks it is a phrase, such as a stage direction.
            fields = (item[0] for item in bracket[1:] if isinstance(item, list))
            return any(field.startswith(("ID", "URL", "COMMENT")) for field in fields)
        return label in ("CODE", "METADATA") or label.startswith(_NOT_TEXT)


def find_dialect(text: str, sample: Sequence[Bracket]) -> Dialect:
    """The dialect of a text, some of whose trees are ``sample``."""
    historical = "-NONE-" not in text and bool(_HISTORICAL.search(text))
    if _LEAF_NOTE.search(text):
        return Dialect(Leaves.NOTES, historical)
    if not re.search(r"\(\S", text) and _lacks_labels(sample):
        return Dialect(Leaves.UNLABELLED, False)
    return Dialect(_find_leaves(sample), historical)


def is_innermost(bracket: Bracket) -> bool:
    return list not in map(type, bracket)


def holds_phrase(innermost: Bracket, parent: Bracket) -> bool:
    """Whether a bracket's words, if it has several, are a phrase and not one token."""
    label = innermost[0]
    return not parent or names_phrase(label) or label in ("X", "NT") or label in WRAPPERS


def _lacks_labels(sample: Sequence[Bracket]) -> bool:
    """Whether what follows each opening bracket is a word, as grammar induction writes trees."""
    brackets = [bracket for bracket, _ in _walk(sample)]
    labels = [bracket[0] for bracket in brackets if bracket[0]]
    branches = any(not bracket[0] and len(bracket) > 2 for bracket in brackets)
    return branches and 2 * sum(map(str.isupper, labels)) < len(labels)


def _find_leaves(sample: Sequence[Bracket]) -> Leaves:
    walked = list(_walk(sample))
    inner = [bracket for bracket, _ in walked if not is_innermost(bracket)]
    leaves = [(x, parent) for x, parent in walked if is_innermost(x) and _holds_word(x, parent)]
    sizes = [len(leaf) - 1 for leaf, _ in leaves]
    only_children = sum(len(parent) == 2 for _, parent in leaves)
    if only_children >= 0.8 * len(leaves) and sizes.count(0) > 0.3 * len(leaves):
        return Leaves.BRACKETED
    pairs = [leaf for leaf, _ in leaves if len(leaf) == 3]
    loose = sum(isinstance(item, str) for bracket in inner for item in bracket[1:])
    # A lemma mostly begins as its word does.
    alike = sum(word[0].lower() == lemma[0].lower() for _, word, lemma in pairs)
    marks = sum(len(leaf) == 2 and not any(map(str.isalnum, leaf[1])) for leaf, _ in leaves)
    if len(pairs) > 0.9 * (len(leaves) - marks + loose) and alike > 0.3 * len(pairs):
        return Leaves.TAGGED if all(holds_phrase(*x) for x in leaves) else Leaves.LEMMAS
    phrases = {split_label(bracket[0])[0] for bracket in inner}
    tagged = sum(
        len(leaf) == 2 and not names_phrase(leaf[0]) and split_label(leaf[0])[0] not in phrases
        for leaf, _ in leaves
    )
    # Where every bracket has one word, as in (S (NP Dogs) (VP bark)), the labels are tags.
    untagged = loose + sum(size for size in sizes if size > 1)
    is_untagged = untagged > 0.2 * (loose + sum(sizes)) and 5 * tagged < len(leaves) + 2 * loose
    return Leaves.UNTAGGED if is_untagged else Leaves.TAGGED


def _holds_word(innermost: Bracket, parent: Bracket) -> bool:
    is_whole_tree = not parent or parent[0] in WRAPPERS and len(parent) == 2
    if innermost[0] in ("", FAILURE) or is_whole_tree and len(innermost) == 1:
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
