"""Which tokens are words, and what the others say. All of it is read from the text.

``tokens`` are a sentence's tokens less white space, and ``spaces[i]`` says whether
white space follows token i.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from .spelling import plain

_WORD_MARKS = set("%‰‱&#@§％＆＃＠٪")  # Punctuation to Unicode, but spoken.
_HYPHENS = {"-", "\u2010", "\u2011", "\u05be"}  # The last is Hebrew.
_APOSTROPHES = {"'", "’"}
_ELIDED = re.compile(r"\d\ds?|tis|twas|til|em|cause", re.IGNORECASE)  # As in the '90s.
_PAUSES = set(",;:，；：、､،؛\u0387՝፣፤፥၊")
_CLOSERS = {
    "'": "'’", "`": "'’", "‘": "’'", "‚": "‘’", '"': '"”', "“": '”"', "„": '“”"',
    "«": "»", "‹": "›", "»": "«»", "›": "‹›", "”": "”", "¿": "?", "¡": "!",
}  # fmt: skip


@lru_cache(maxsize=65_536)
def is_word(token: str) -> bool:
    """Whether it holds a letter, digit or symbol. Apostrophes need ``find_words``."""
    for character in plain(token):
        category = unicodedata.category(character)
        if category[0] in "LNS" and character not in "`´" or category in ("Co", "Cn"):
            return True
        if character in _WORD_MARKS:
            return True
    return False


def find_words(tokens: Sequence[str], spaces: Sequence[bool]) -> list[int]:
    """The positions of the words, possessive apostrophes among them."""
    words = [i for i, token in enumerate(tokens) if is_word(token)]
    marks = [i for i, token in enumerate(tokens) if token in ("'", "’", "‘", "`")]
    quoting = False
    for i, later in zip(marks, [*marks[1:], None], strict=False):
        if tokens[i] not in _APOSTROPHES:
            quoting = True
        elif _leans_right(spaces, i):
            quoting = quoting or not (tokens[i] == "’" or _ELIDED.fullmatch(tokens[i + 1]))
        elif _follows_sibilant(tokens, i):
            # Inside a quotation it is the closing mark, unless a later one can only be that.
            if quoting and not (later and _only_closes(tokens, spaces, later)):
                quoting = False
            else:
                words.append(i)
        else:
            quoting = not quoting and tokens[i] == "'" and not _leans_left(spaces, i)
    return sorted(words)


def find_compounds(
    tokens: Sequence[str], spaces: Sequence[bool], words: Sequence[int]
) -> list[tuple[int, int]]:
    """The parts of each hyphenated word, as a half-open span of ``words``."""
    compounds: list[tuple[int, int]] = []
    for w, i in enumerate(words[:-1]):
        hyphenated = words[w + 1] == i + 2 and tokens[i + 1] in _HYPHENS
        if hyphenated and not spaces[i] and not spaces[i + 1]:
            start = compounds.pop()[0] if compounds and compounds[-1][1] == w + 1 else w
            compounds.append((start, w + 2))
    return compounds


def find_pauses(tokens: Sequence[str], words: Sequence[int]) -> list[int]:
    """Each w with a comma, semicolon, colon, dash or bracket between words w - 1 and w."""
    return [
        w
        for w in range(1, len(words))
        if any(_is_pause(token) for token in tokens[words[w - 1] + 1 : words[w]])
    ]


def find_pairs(
    tokens: Sequence[str], spaces: Sequence[bool], words: Sequence[int]
) -> list[tuple[int, int]]:
    """The positions of matching quotes and brackets. Pairs never cross."""
    pairs = []
    waiting: list[tuple[int, str]] = []  # An opening mark, and the marks that close it.
    for i in sorted(set(range(len(tokens))).difference(words)):
        mark = _mark(tokens[i])
        if len(mark) != 1:
            continue
        looks_open = tokens[i] in ("``", "`") or mark in "'\"" and _leans_right(spaces, i)
        # Marks that never close are passed over, but only a few.
        depths = [d for d, (_, ends) in enumerate(waiting[:-5:-1], 1) if mark in ends]
        if depths and not looks_open:
            pairs.append((waiting[-depths[0]][0], i))
            del waiting[-depths[0] :]
        elif opens(tokens, spaces, i):
            # A closing bracket comes one code point after its opening one, or two.
            waiting.append((i, _CLOSERS.get(mark) or _closing_brackets(mark)))
    return pairs


def opens(tokens: Sequence[str], spaces: Sequence[bool], i: int) -> bool:
    """Whether token i may open a quotation or a bracket."""
    mark = _mark(tokens[i])
    if mark == "”":  # In Swedish and Finnish it stands at both ends.
        return _leans_right(spaces, i)
    if mark in ("'", '"', "»", "›"):
        return tokens[i] != "''" and (tokens[i] == "``" or not _leans_left(spaces, i))
    return len(mark) == 1 and (mark in _CLOSERS or unicodedata.category(mark) == "Ps")


def _mark(token: str) -> str:
    """Penn spellings as characters. Curly quotes stay, as they show their direction."""
    return token if len(token) == 1 else plain(token)


def _closing_brackets(mark: str) -> str:
    following = (chr(ord(mark) + step) for step in (1, 2))
    return "".join(c for c in following if unicodedata.category(c) == "Pe")


def _is_pause(token: str) -> bool:
    return token not in _HYPHENS and any(
        c in _PAUSES or unicodedata.category(c) in ("Pd", "Ps", "Pe") for c in plain(token)
    )


def _follows_sibilant(tokens: Sequence[str], i: int) -> bool:
    return i > 0 and tokens[i - 1].endswith((*"sSxXzZ", "S."))


def _only_closes(tokens: Sequence[str], spaces: Sequence[bool], i: int) -> bool:
    """A possessive has something after it to possess."""
    possessive = _follows_sibilant(tokens, i) and any(map(is_word, tokens[i + 1 : i + 2]))
    return tokens[i] in _APOSTROPHES and not _leans_right(spaces, i) and not possessive


def _leans_right(spaces: Sequence[bool], i: int) -> bool:
    return (i == 0 or spaces[i - 1]) and not spaces[i] and i + 1 < len(spaces)


def _leans_left(spaces: Sequence[bool], i: int) -> bool:
    return i > 0 and not spaces[i - 1] and (spaces[i] or i + 1 == len(spaces))
