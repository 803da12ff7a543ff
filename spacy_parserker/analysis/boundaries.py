"""How high the boundary before each of a sentence's tokens is. A low level is a high boundary."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ..trees.parse import Parse
from ..trees.punctuation import find_pairs, opens
from ..trees.spelling import name_script

DEEPEST = 60  # Phrases below this depth count as being at it.
PARAGRAPH, SENTENCE, PHRASE = range(3)
# Each depth has three levels: after punctuation, after a phrase, and after a bare word.
IN_WORD = PHRASE + 3 * (DEEPEST + 1)  # As in "well-|known" and "do|n't".
STRANDING = IN_WORD + 1  # It parts a punctuation mark from its word.
_UNSPACED = {"CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN"}
_CLITIC = re.compile(r"n['’]t|['’](s|m|d|ll|re|ve)?", re.IGNORECASE)
_DASHES = {"—", "--", "…", "..."}


class Atom(NamedTuple):
    """A token: its bounds in characters, whether it is a word, and the level just before it."""

    start: int
    end: int
    is_word: bool
    level: int


def list_atoms(parse: Parse, first_level: int = SENTENCE) -> list[Atom]:
    """A sentence's tokens. Between two words, one boundary has the level of their phrases."""
    tokens = [token.text for token in parse.tokens]
    bounds = [(token.start, token.start + len(token.text)) for token in parse.tokens]
    spaces = [*(end < start for (_, end), (start, _) in pairwise(bounds)), False]
    are_words = [before < after for before, after in pairwise(parse.words_before)]
    words = [i for i, is_word in enumerate(are_words) if is_word]
    closing = {i for _, i in find_pairs(tokens, spaces, words)}
    depths, ends = _measure_depths(parse), {item.last for item in parse.items if item.chain}

    levels = [first_level, *[STRANDING] * (len(tokens) - 1)]
    for left, right in pairwise(words):
        between = range(left + 1, right + 1)
        places = [i for i in between if spaces[i - 1]] or between
        cut = next((i for i in places if i not in closing and opens(tokens, spaces, i)), places[-1])
        step = 0 if cut > left + 1 else 1 if cut in ends else 2
        level = PHRASE + 3 * min(DEEPEST, *(depths[i] for i in between)) + step
        levels[cut] = level if _are_apart(tokens[left : right + 1], spaces[cut - 1]) else IN_WORD
    return [Atom(*x, is_word, y) for x, is_word, y in zip(bounds, are_words, levels, strict=False)]


def _measure_depths(parse: Parse) -> dict[int, int]:
    """For each token but the first, the depth of the lowest phrase over it and the one before."""
    depths = {-1: -1}
    found: dict[int, int] = {}
    for i, (item, parent) in enumerate(zip(parse.items, parse.parents, strict=True)):
        depths[i] = depths[parent] + 1
        found.setdefault(item.first, depths[parent])
    return found


def _are_apart(tokens: Sequence[str], has_space: bool) -> bool:
    """Whether a reader sees two words, in two tokens with any marks between them."""
    if has_space:
        return len(tokens) > 2 or not _CLITIC.fullmatch(tokens[-1])
    scripts = {name_script(tokens[0]), name_script(tokens[-1])}
    return bool(scripts & _UNSPACED or _DASHES.intersection(tokens))
