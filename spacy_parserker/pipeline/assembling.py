"""From trees over words to trees over a sentence's characters, punctuation and all."""

from bisect import bisect_left, bisect_right

import numpy as np

from ..nn.codebook import CodeBook
from ..trees.punctuation import find_pairs
from ..trees.spelling import plain
from ..trees.tree import Bounds
from .records import NO_CODE, Parse
from .sentences import Sentence

# The rows of a table of nodes. Only labelled models have the last two.
START, END, CODE, PROBABILITY, LABEL, IS_FORCED = range(6)
_CERTAIN = int(np.ones(1, np.float32).view(np.int32)[0])


def assemble(
    sentence: Sentence, trees: list[tuple[int, int, np.ndarray]], codebook: CodeBook | None
) -> Parse:
    """``trees`` has each part's first word, its end, and its nodes with bounds in words."""
    pairs = _pairs(sentence)
    tables = [_in_characters(sentence, pairs, *tree) for tree in trees]
    if len(tables) > 1:
        tables.insert(0, np.array([0, 0, NO_CODE, _CERTAIN, 0, 1])[: len(tables[0]), None])
    table = np.concatenate(tables, axis=1) if tables else np.zeros((6, 0), int)
    table[START, :1], table[END, :1] = sentence.start_char, sentence.end_char
    labels, tags = None, None
    if codebook:
        table, labels, tags = _read_labels(sentence, table, codebook)
        table, labels = _widen_parentheses(sentence, pairs, table, labels)
    for bounds, words in sentence.brackets.items():
        table, labels = _insert(table, labels, bounds, sentence.characters(words), 0)
    probabilities = table[PROBABILITY].astype(np.int32).view(np.float32)
    nodes = table[START], table[END], table[CODE], probabilities
    return Parse(sentence.start_char, sentence.end_char, *nodes, labels, tags)


def _pairs(sentence: Sentence) -> list[Bounds]:
    """Matching quotes and brackets, less those that a user's span parts."""
    pairs = sorted(find_pairs(sentence.tokens, sentence.spaces, sentence.words))
    starts = sentence.offsets[:, 0]
    for start, end in sentence.brackets:
        pairs = [p for p in pairs if (start <= starts[p[0]] < end) == (start <= starts[p[1]] < end)]
    return pairs


def _in_characters(
    sentence: Sentence, pairs: list[Bounds], start: int, end: int, table: np.ndarray
) -> np.ndarray:
    words = sentence.word_array
    first, last = words[start + table[START]], words[start + table[END] - 1]
    after = words[start - 1] if start else -1
    before = words[end] if end < len(words) else len(sentence.tokens)
    for opening, closing in pairs[
        bisect_right(pairs, (after + 1,)) : bisect_left(pairs, (before,))
    ]:
        # A node that holds one of a pair of marks takes the other, if that is next to it.
        inner = words[np.searchsorted(words, opening) : np.searchsorted(words, closing)]
        if len(inner) and closing < before:
            last[(first < opening) & (inner[-1] <= last) & (last < closing)] = closing
            first[(closing < last) & (opening < first) & (first <= inner[0])] = opening
    return np.vstack([sentence.offsets[first, 0], sentence.offsets[last, 1], table[CODE:]])


def _read_labels(
    sentence: Sentence, table: np.ndarray, codebook: CodeBook
) -> tuple[np.ndarray, list[tuple[str, ...]], dict[int, str]]:
    """Drop the nodes that binarising added. Gives the others' categories, and tokens' tags."""
    found = [codebook.labels[index] for index in table[LABEL].tolist()]
    tags = [codebook.marks.get(plain(token), "PUNCT") for token in sentence.tokens]
    for opening, closing in find_pairs(sentence.tokens, sentence.spaces, sentence.words):
        if tags[opening] in ("``", "''"):
            tags[opening], tags[closing] = "``", "''"
    for i, tag in zip(sentence.words, (label.tag for label in found if label.tag), strict=False):
        tags[i] = tag
    kept = np.flatnonzero(table[IS_FORCED] | np.array([any(label) for label in found], bool))
    starts = sentence.offsets[:, :1].ravel().tolist()
    return table[:, kept], [found[i].categories for i in kept], dict(zip(starts, tags, strict=True))


def _widen_parentheses(
    sentence: Sentence, pairs: list[Bounds], table: np.ndarray, labels: list[tuple[str, ...]]
) -> tuple[np.ndarray, list[tuple[str, ...]] | None]:
    """In a treebank a parenthetical holds its brackets, and the phrase in it does not."""
    for opening, closing in pairs:
        words = bisect_left(sentence.words, opening), bisect_left(sentence.words, closing)
        if plain(sentence.tokens[opening]) in "([{" and words[0] < words[1]:
            start, end = inner = sentence.characters(words)
            node = np.flatnonzero((table[START] <= start) & (end <= table[END]))[-1]
            bounds = sentence.offsets[opening, 0], sentence.offsets[closing, 1]
            fits = bounds[0] < table[START, node] and table[END, node] < bounds[1]
            if fits and labels[node][:1] == ("PRN",):
                table, wider = _insert(table, labels, bounds, inner, 1)
                labels = wider or []
    return table, labels


def _insert(
    table: np.ndarray,
    labels: list[tuple[str, ...]] | None,
    bounds: Bounds,
    inner: Bounds,
    moved: int,
) -> tuple[np.ndarray, list[tuple[str, ...]] | None]:
    """Give some bounds a node: a copy of the one that has the same words, ``inner``.

    The first ``moved`` categories of that node go to the copy.
    """
    start, end = bounds
    if ((table[START] == start) & (table[END] == end)).any():
        return table, labels
    covering = (table[START] <= inner[0]) & (inner[1] <= table[END])
    source = np.flatnonzero(covering)[-1]
    above = covering & ((table[START] < start) | (end < table[END]))
    table[START, above] = np.minimum(table[START, above], start)
    table[END, above] = np.maximum(table[END, above], end)
    table = np.column_stack([table, [start, end, *table[CODE:, source]]])
    # Back into pre-order, with one node for each pair of bounds.
    _, order = np.unique(np.stack([table[START], -table[END]]), axis=1, return_index=True)
    if labels is not None:
        labels = [*labels, labels[source][:moved]]
        labels[source] = labels[source][moved:]
        labels = [labels[i] for i in order]
    return table[:, order], labels
