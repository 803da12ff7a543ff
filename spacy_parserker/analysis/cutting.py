"""Cutting a run of tokens into pieces within a length, by a dynamic programme in linear time."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from ..errors import ParserkerError, check_setting
from .boundaries import IN_WORD, Atom

SHORT = IN_WORD - 0.5  # A short piece is worse than any cut between words, but no other.
_Start = tuple[int, int]  # The least cost of a cut before a token, and minus its position.


@dataclass(frozen=True)
class Length:
    """The most that a piece may hold. None is no limit."""

    max_chars: int | None = None
    max_words: int | None = None

    def __post_init__(self) -> None:
        if self.max_chars is None and self.max_words is None:
            raise ParserkerError("The pieces have no length. Give max_chars, max_words or both.")
        for name, value in vars(self).items():
            valid = value is None or (hasattr(value, "__index__") and value >= 1)
            check_setting(name, value, valid, "a whole number, 1 or more")

    def measure(self, chars: int, words: int) -> float:
        """The share of the nearer limit that a piece takes."""
        return max(chars / (self.max_chars or math.inf), words / (self.max_words or math.inf))


def choose_cuts(atoms: Sequence[Atom], length: Length) -> list[int]:
    """The position at which each piece starts, and then the number of atoms.

    Only a piece of one atom may be too long. Of all such cuttings, this has the fewest cuts at
    the lowest boundary, then at the next lowest, and so on. A piece under a quarter of the length
    counts as a cut at the level SHORT. Among equals, the last cut comes as late as it can.
    """
    words = [0, *accumulate(atom.is_word for atom in atoms)]
    levels = sorted({SHORT, *(atom.level for atom in atoms)})
    # No number of cuts at one level costs as much as one at the next.
    costs = {level: (len(atoms) + 1) ** rank for rank, level in enumerate(levels)}

    def measure(start: _Start, end: int) -> float:
        first = -start[1]
        return length.measure(atoms[end - 1].end - atoms[first].start, words[end] - words[first])

    # best[end] = min over the starts that fit of best[start] + the cost of the piece's shortness
    # The starts that fit, and those that also give a long enough piece, are sliding windows.
    fitting: deque[_Start] = deque()
    long_enough: deque[_Start] = deque()
    too_near: deque[_Start] = deque()
    best, previous = 0, [0]
    for end, atom in enumerate(atoms, 1):
        too_near.append(newest := (best + costs[atom.level], 1 - end))
        _push(fitting, newest)
        while too_near and measure(too_near[0], end) >= 0.25:
            _push(long_enough, too_near.popleft())
        for window in fitting, long_enough:
            while window and window[0] is not newest and measure(window[0], end) > 1:
                window.popleft()
        short = fitting[0][0] + costs[SHORT], fitting[0][1]
        best, start = min(short, long_enough[0]) if long_enough else short
        previous.append(-start)

    cuts = [len(atoms)]
    while cuts[-1]:
        cuts.append(previous[cuts[-1]])
    return cuts[::-1]


def _push(window: deque[_Start], start: _Start) -> None:
    """Add a start to a window that keeps its cheapest at the front."""
    while window and window[-1] > start:
        window.pop()
    window.append(start)
