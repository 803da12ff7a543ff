"""Telling the line ends of headings, titles and lists from those of hard-wrapped prose."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from unicodedata import east_asian_width

from .stops import ITEM_NUMBER, Words, ends_in_stop, first_word

_NEARBY = 3  # A line is short or full beside this many lines on either side.
_WIDEST = 200  # Nobody wraps text at more characters.
_NARROWEST = 16  # Nor at fewer.
_BULLET = re.compile(r"[•‣⁃◦▪▫●○■□►▶➢➤✓✔☐☑・\uf0b7\uf0a7]|#{1,6} ")
# What may open an item, and may also fall at the start of a line of prose.
_MARKER = re.compile(
    r"(?:[-*+–—·|]|" + ITEM_NUMBER + r"[.)]|\[\d{1,3}\]|(?:[a-zA-Z]|[ivxIVX]{2,4})\."
    r"|\(?(?:[a-zA-Z]|[ivx]{2,4}|\d{1,3})\)) |\d{1,3}[、）]"
)
_FIRST_MARKER = re.compile(r"[-*+–—·|]|\(?[1ai][.)、）]")
_RULE = re.compile(r"([-=*_~#] ?){3,}")
_FULL_STOP = re.compile(r"[^\W\d_]{4}\.(?: |$)|[。।۔።։]")
# Common words that may well end a heading, as in "About us".
_CLOSING_WORDS = re.compile("us|me|you|it|up|out|off|do|are|more|here|there|now|next|again")
_UNFINISHED = (",", ";", "-", "–", "—", "(", "&", "/", "，", "、", "；", "،")


def find_line_starts(lines: Sequence[str], words: Words) -> Iterator[int]:
    """The lines of a paragraph that begin a sentence, even if no full stop comes before them."""
    if len(lines) < 2:
        return
    if _is_ragged(lines):
        yield from (i + 1 for i, line in enumerate(lines[:-1]) if not line.endswith(_UNFINISHED))
        return
    fills = [_measure_fill(lines, i) for i in range(len(lines) - 1)]
    is_list, in_items = _is_list(lines, fills), bool(_MARKER.match(lines[0]))
    for i, fill in enumerate(fills):
        line, following = lines[i], lines[i + 1]
        if _opens_item(lines, i + 1, fill, in_items):
            in_items = True
            yield i + 1
        elif _RULE.fullmatch(line) or _RULE.fullmatch(following) or re.match("#{1,6} ", line):
            yield i + 1
        elif line.endswith(_UNFINISHED) or _MARKER.fullmatch(f"{line} "):
            continue
        elif is_list:
            runs_on = first_word(following).islower() and fill > 0.8
            if not (runs_on or (len(lines) < 4 and _dangles(line, following, words))):
                yield i + 1
        elif _is_heading(line, following, fill, len(lines) == 2, words):
            yield i + 1


def _measure_fill(lines: Sequence[str], i: int) -> float:
    """A line's length with the next word added, over the text's width. Wrapping leaves over 1."""
    line, following = lines[i], lines[i + 1]
    if len(line) > _WIDEST:
        return 0.0
    if i and first_word(line).islower() and len(lines[i - 1]) <= _WIDEST:
        width = len(lines[i - 1])
    else:
        width = max(map(len, lines[max(0, i - _NEARBY) : i + _NEARBY + 1]))
    unspaced = east_asian_width(following[0]) in "WF"
    return (len(line) + 1 + (1 if unspaced else len(following.partition(" ")[0]))) / width


def _is_ragged(lines: Sequence[str]) -> bool:
    """Whether there is no full stop, and most lines end well short, in whatever case they begin."""
    if len(lines) < 4 or any(
        ends_in_stop(x) or _FULL_STOP.search(x) or _MARKER.match(x) or _BULLET.match(x)
        for x in lines
    ):
        return False
    width = max(map(len, lines))
    short = sum(len(a) + 1 + len(b.partition(" ")[0]) <= 0.9 * width for a, b in pairwise(lines))
    return 2 * short >= len(lines) or width < _NARROWEST


def _is_list(lines: Sequence[str], fills: Sequence[float]) -> bool:
    """Whether each line stands alone, as titles do: few begin in lower case or have a full stop."""
    if 5 * sum(first_word(line).islower() for line in lines) > len(lines):
        return False
    stops = sum(bool(_FULL_STOP.search(line)) for line in lines)
    if 5 * stops >= len(lines):
        return False
    is_closed = stops > 1 or ends_in_stop(lines[-1]) or lines[-1].endswith((":", "："))
    is_wrapped = 5 * sum(fill > 0.9 for fill in fills) >= 4 * len(fills)
    return not (is_closed and (is_wrapped or len(lines) < 6))


def _opens_item(lines: Sequence[str], i: int, fill: float, in_items: bool) -> bool:
    if not _MARKER.match(lines[i]):
        return bool(_BULLET.match(lines[i]))
    if in_items or any(_MARKER.match(line) for line in lines[i + 1 : i + 2]):
        return True
    before = lines[i - 1]
    is_led_in = before.endswith(":") or ends_in_stop(before)
    return fill < 0.6 or (is_led_in and bool(_FIRST_MARKER.match(lines[i])))


def _is_heading(line: str, following: str, fill: float, is_alone: bool, words: Words) -> bool:
    """Whether a line stops short of the width. The more it reads as a heading, the less short."""
    word = first_word(following)
    if word.islower() or ends_in_stop(line) or _dangles(line, following, words):
        return False
    if words.opens_sentence(word):
        # Two lines do not show what the width is.
        return fill <= 0.9 or (is_alone and len(line) < 60 and not _FULL_STOP.search(line))
    long_words = re.findall(r"[^\W\d_]{4,}", line)
    if long_words and all(each[0].isupper() for each in long_words) and word[:1].isupper():
        return fill <= 0.9
    return fill <= (0.4 if word[:1].isdigit() else 0.6)


def _dangles(line: str, following: str, words: Words) -> bool:
    """Whether a line ends in a word such as "of", and the next may go on from it."""
    if first_word(line) == first_word(following):  # As in "Step 1" and "Step 2".
        return False
    if _CLOSING_WORDS.fullmatch(last := line.rpartition(" ")[2]):
        return False
    return (
        last.islower() and words.is_common(last) and not words.opens_sentence(first_word(following))
    )
