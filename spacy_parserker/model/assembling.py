"""From parses over words to a parse over a sentence's characters, punctuation and all."""

from bisect import bisect_left, bisect_right

from ..trees.parse import Parse
from ..trees.spelling import plain
from ..trees.tree import Bounds
from .codebook import CodeBook
from .inversion import INVERTED, mark_inversions
from .sentence import Sentence


def assemble(sentence: Sentence, parts: list[Parse], bits: int, codebook: CodeBook | None) -> Parse:
    """Join the parses of a sentence's parts, whose offsets count the sentence's words."""
    pairs = _unparted_pairs(sentence)
    if len(parts) > 1:  # They go under a root that has no code.
        root = Parse(starts=[0], ends=[1], codes=[None], probabilities=[1.0], labels=[()])
        parts = [root, *parts]
    bounds = [each for part in parts for each in _token_bounds(sentence, pairs, part)]
    starts = [sentence.starts[first] for first, _ in bounds]
    ends = [sentence.ends[last] for _, last in bounds]
    inner = (starts[0], ends[0]) if parts else (0, 0)
    if parts:
        starts[0], ends[0] = sentence.start_char, sentence.end_char
    functions = [part.functions_of(i) for part in parts for i in range(len(part.starts))]
    parse = Parse(
        text=sentence.text,
        start=sentence.start_char,
        bits=bits,
        starts=starts,
        ends=ends,
        codes=[code for part in parts for code in part.codes],
        probabilities=[p for part in parts for p in part.probabilities],
        labels=[chain for part in parts for chain in part.labels or ()] if codebook else None,
        functions=functions if any(functions) else None,
        tags=_tag_tokens(sentence, parts, codebook) if codebook else {},
    )
    if codebook and INVERTED in codebook.indices:
        parse = mark_inversions(parse)
    if codebook:
        parse = _widen_parentheses(sentence, pairs, parse)
    for characters, words in sentence.brackets.items():
        parse = _insert_node(parse, characters, sentence.characters_of(words), moved=0)
    return _narrow_inner_categories(parse, inner) if codebook and parts else parse


def _unparted_pairs(sentence: Sentence) -> list[Bounds]:
    """Matching quotes and brackets, less those that a user's span parts."""
    pairs, starts = sorted(sentence.pairs), sentence.starts
    for start, end in sentence.brackets:
        pairs = [p for p in pairs if (start <= starts[p[0]] < end) == (start <= starts[p[1]] < end)]
    return pairs


def _token_bounds(sentence: Sentence, pairs: list[Bounds], part: Parse) -> list[Bounds]:
    """The first and the last token of each of a part's nodes."""
    words, start, end = sentence.words, part.starts[0], part.ends[0]
    bounds = [(words[a], words[b - 1]) for a, b in zip(part.starts, part.ends, strict=True)]
    after = words[start - 1] if start else -1
    before = words[end] if end < len(words) else len(sentence.tokens)
    inside = pairs[bisect_right(pairs, (after + 1,)) : bisect_left(pairs, (before,))]
    for opening, closing in inside:
        # A node that holds one of a pair of marks takes the other, if that is next to it.
        inner = words[bisect_left(words, opening) : bisect_left(words, closing)]
        for i, (first, last) in enumerate(bounds if inner and closing < before else ()):
            if first < opening and inner[-1] <= last < closing:
                bounds[i] = first, closing
            elif closing < last and opening < first <= inner[0]:
                bounds[i] = opening, last
    return bounds


def _tag_tokens(sentence: Sentence, parts: list[Parse], codebook: CodeBook) -> dict[int, str]:
    """Each token's tag, by its offset. Words have theirs already, and punctuation is looked up."""
    tags = [codebook.marks.get(plain(token), "PUNCT") for token in sentence.tokens]
    for opening, closing in sentence.pairs:
        if tags[opening] in ("``", "''"):
            tags[opening], tags[closing] = "``", "''"
    for part in parts:
        for word, tag in part.tags.items():
            tags[sentence.words[word]] = tag
    return dict(zip(sentence.starts, tags, strict=True))


def _widen_parentheses(sentence: Sentence, pairs: list[Bounds], parse: Parse) -> Parse:
    """Give each parenthetical its brackets, as treebanks do. The phrase inside has none."""
    for opening, closing in pairs:
        words = bisect_left(sentence.words, opening), bisect_left(sentence.words, closing)
        if plain(sentence.tokens[opening]) in "([{" and words[0] < words[1]:
            inner = sentence.characters_of(words)
            node = next(parse.covering(*inner))
            start, end = sentence.starts[opening], sentence.ends[closing]
            fits = start < parse.starts[node] and parse.ends[node] < end
            if fits and parse.categories(node)[:1] == ("PRN",):
                parse = _insert_node(parse, (start, end), inner, moved=1)
    return parse


def _narrow_inner_categories(parse: Parse, words: Bounds) -> Parse:
    """Leave the punctuation around a sentence's words to its outermost category alone.

    The root's other categories get a node of their own, as in (S (VP Close it) .).
    """
    bounds = min([words[0], *parse.starts[1:2]]), max([words[1], *parse.ends[1:]])
    if len(parse.categories(0)) < 2 or bounds == (parse.start, parse.end):
        return parse
    # A user's span may be that node already. It has no category.
    split = parse.take_nodes([0, 0, *range(1 + (bounds in parse.by_bounds), len(parse.starts))])
    split.starts[1], split.ends[1] = bounds
    _share_categories(split, 0, 1, moved=1)
    return split


def _share_categories(parse: Parse, outer: int, inner: int, moved: int) -> None:
    """Of two copies of a node, give the outer the first ``moved`` categories and functions."""
    if parse.labels:
        chain = parse.labels[inner]
        parse.labels[outer], parse.labels[inner] = chain[:moved], chain[moved:]
    if parse.functions:
        tags = parse.functions[inner]
        parts = (x if any(x) else () for x in (tags[:moved], tags[moved:]))
        parse.functions[outer], parse.functions[inner] = parts


def _insert_node(parse: Parse, bounds: Bounds, inner: Bounds, moved: int) -> Parse:
    """Give some bounds a node: a copy of the one that has the same words, ``inner``.

    The first ``moved`` categories of that node go to the copy.
    """
    if bounds in parse.by_bounds:
        return parse
    (start, end), covering = bounds, list(parse.covering(*inner))
    source, wider = covering[0], parse.take_nodes([*range(len(parse.starts)), covering[0]])
    wider.starts[-1], wider.ends[-1] = bounds
    for node in covering:
        if parse.starts[node] < start or end < parse.ends[node]:
            wider.starts[node] = min(parse.starts[node], start)
            wider.ends[node] = max(parse.ends[node], end)
    _share_categories(wider, -1, source, moved)
    # Back into pre-order, with the first node for each pair of bounds.
    rows = {(wider.starts[i], -wider.ends[i]): i for i in reversed(range(len(wider.starts)))}
    return wider.take_nodes(rows[key] for key in sorted(rows))
