"""Where the source of a Markdown or HTML document may be cut."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise

from ..analysis.boundaries import IN_WORD, PARAGRAPH, STRANDING, Atom
from ..analysis.cutting import SHORT
from ..documents.markup import Markup, locate

# More levels of boundary. The higher the number, the worse the cut.
SEAM = PARAGRAPH + 0.5  # Between two blocks' tags, or beside code.
UNDER_HEADING = SHORT + 0.1
CODE_LINE = IN_WORD - 0.1
IN_MARKUP = STRANDING + 1
_WORD = re.compile(r"\w\S*")


def cut_sections(markup: Markup, tokens: Iterable[Atom]) -> Iterator[list[Atom]]:
    """Each section's atoms, which cover its source. ``tokens`` have their bounds in the prose."""
    source = markup.source
    levels = _rate_markup(markup)
    words = [found.start() for bounds in markup.code for found in _WORD.finditer(source, *bounds)]
    for token in tokens:
        at = locate(markup.places, token.start)
        levels[_skip_space(source, markup.leads.get(at, at))] = token.level
        words += [at] * token.is_word
    starts = sorted(levels)
    for first, last in markup.sections.items():
        for at in starts[bisect_right(starts, first) : bisect_right(starts, last)]:
            levels[at] = max(levels[at], UNDER_HEADING + levels[at] / 1000)
    for first, last in markup.unbroken:
        for at in starts[bisect_right(starts, first) : bisect_left(starts, last)]:
            levels.pop(at, None)
    starts = sorted(levels.keys() - {len(source)})
    counts = Counter(bisect_right(starts, at) - 1 for at in words)
    atoms = [
        Atom(start, start + len(source[start:end].rstrip()), counts[i], levels[start])
        for i, (start, end) in enumerate(pairwise([*starts, len(source)]))
    ]
    openings = {0, len(atoms), *(bisect_left(starts, at) for at in markup.sections)}
    return (atoms[first:last] for first, last in pairwise(sorted(openings)))


def _rate_markup(markup: Markup) -> dict[int, float]:
    """The levels of the cuts that need no parse: at seams, at line ends and at any other gap."""
    levels: dict[int, float] = {
        found.end(): CODE_LINE if "\n" in found[0] else IN_MARKUP
        for found in re.finditer(r"\s+|>(?=<)", markup.source)
    }
    return levels | {_skip_space(markup.source, at): SEAM for at in (0, *markup.seams)}


def _skip_space(source: str, at: int) -> int:
    return found.start() if (found := re.compile(r"\S").search(source, at)) else len(source)
