"""How high the boundary before each of a sentence's tokens is. A low level is a high boundary."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ..trees.punctuation import find_pairs, opens
from ..trees.spelling import name_script
from ..trees.tree import Bounds, Tree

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
    is_word: int  # A link, which is never cut, counts as all its words.
    level: float


def list_atoms(tree: Tree, at: int, first_level: int = SENTENCE) -> list[Atom]:
    """The tokens of a sentence that starts at the character ``at``.

    Between two words, one boundary has the level of their phrases.
    """
    tokens, words = tree.tokens, tree.words
    bounds = [tree.locate(i, i + 1) for i in range(len(tokens))]
    spaces = [*(end < start for (_, end), (start, _) in pairwise(bounds)), False]
    closing = {i for _, i in find_pairs(tokens, spaces, words)}
    depths, ends = _measure_depths(tree), {phrase.end for phrase in tree.phrases}

    levels = [first_level, *[STRANDING] * (len(tokens) - 1)]
    for left, right in pairwise(words):
        between = range(left + 1, right + 1)
        places = [i for i in between if spaces[i - 1]] or between
        cut = next((i for i in places if i not in closing and opens(tokens, spaces, i)), places[-1])
        step = 0 if cut > left + 1 else 1 if cut in ends else 2
        level = PHRASE + 3 * min(DEEPEST, *(depths[i] for i in between)) + step
        levels[cut] = level if _are_apart(tokens[left : right + 1], spaces[cut - 1]) else IN_WORD
    return [
        Atom(at + start, at + end, bool(tree.count_words(i, i + 1)), levels[i])
        for i, (start, end) in enumerate(bounds)
    ]


def _measure_depths(tree: Tree) -> dict[int, int]:
    """For each token but the first, the depth of the lowest phrase over it and the one before."""
    depths: dict[Bounds, int] = {}
    found: dict[int, int] = {}
    for span, inner in tree.inner_spans.items():
        depth = depths.get(span, 0)
        depths.update(dict.fromkeys(inner, depth + 1))
        found.update((start, depth) for start, _ in inner[1:])
    return found


def _are_apart(tokens: Sequence[str], has_space: bool) -> bool:
    """Whether a reader sees two words, in two tokens with any marks between them."""
    if has_space:
        return len(tokens) > 2 or not _CLITIC.fullmatch(tokens[-1])
    scripts = {name_script(tokens[0]), name_script(tokens[-1])}
    return bool(scripts & _UNSPACED or _DASHES.intersection(tokens))
