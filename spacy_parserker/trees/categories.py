"""What a treebank's label says: a category or a part of speech, and function tags."""

import re
from functools import lru_cache

WRAPPERS = frozenset(["", "TOP", "ROOT", "VROOT", "S1", "top", "root", "Top", "Root"])
_FEATURES = re.compile(r"(?<=.)##.*##")  # As in SPMRL's NN##lem=Korn|case=acc##.
# Floresta puts the function first, as in SUBJ+np. A hyphen marks a part of a split phrase.
# Its forms are listed, as other treebanks have tags such as VER:pres.
_FORM = r"[afi]cl|[anpv]p|ad[jv]p?|cu|sq|n|prop|art|num|prp|in|intj|ec|\?|(?:v|n|pron|conj)-[a-z]+"
_FUNCTION_FIRST = re.compile(rf"-?((?:[^a-z+:]|(?<=\[)\+)+)[+:]({_FORM})(?:-|(?:_.*)?')?")
# The first three have a hyphen of their own, in TüBa-D/Z. Sejong writes NP_SBJ.
_CATEGORY = re.compile(r"[RP]-SIMPX|EN-ADD|-[A-Z]+-$|[A-Z]+(?=_[A-Z]{2})|.[^-=#:;^|\[{]*")
# What follows the function tags: Keyaki's ;{MAN}, a parent's ^S, features in brackets.
_NOTES = re.compile(r"[;^|\[{].*")
_PHRASE = re.compile(
    r"(WH?)?([ACDINPQVX]|ADJ|ADV|CONJ|UC)P|S|SBARQ?|SINV|SQ|FRAG|INTJ|NAC|NML|NX|PRT|sn(\..*)?"
)


@lru_cache(maxsize=16_384)
def split_label(label: str) -> tuple[str, tuple[str, ...]]:
    """A phrase's category and its function tags, less indices: NP-SBJ-1 gives NP and SBJ."""
    label = _FEATURES.sub("", label)
    if (first := _FUNCTION_FIRST.fullmatch(label)) and not _PHRASE.fullmatch(first[1]):
        return first[2], (first[1],)
    category = found[0] if (found := _CATEGORY.match(label)) else ""
    rest = _NOTES.sub("", label[len(category) :]).removeprefix("_")
    return category, tuple(x for x in re.split("[-=#:]", rest) if x and not x.isdecimal())


@lru_cache(maxsize=16_384)
def clean_tag(label: str) -> str:
    """A word's part of speech. It keeps its hyphens, as in -LRB- and v-fin."""
    label = _FEATURES.sub("", label)
    return first[2] if (first := _FUNCTION_FIRST.fullmatch(label)) else label


def names_phrase(label: str) -> bool:
    """Whether a label is one that treebanks commonly give to phrases."""
    return bool(_PHRASE.fullmatch(split_label(label)[0]))
