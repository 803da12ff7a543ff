"""From sentences and their vectors to trees. Work on nodes is done on whole arrays."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..batching import batch_by_size
from ..nn.hash_layer import HashLayer
from ..trees.punctuation import find_pairs
from .records import NO_CODE, Parse
from .sentences import Sentence

PART_LENGTH = 100  # The most words in each part of a sentence that is over the limit.
FORCED = 1e4  # A span score that no tree can afford to miss.


class Part(NamedTuple):
    """Words ``start`` to ``end`` of a sentence: what one chart covers."""

    sentence: int
    start: int
    end: int


def decode(
    layer: HashLayer,
    sentences: Sequence[Sentence],
    vectors: Tensor,
    max_length: int,
    max_cells: int,
) -> list[Parse]:
    """vectors: [tokens, width], sentence after sentence."""
    parts = [_cut(index, sentence, max_length) for index, sentence in enumerate(sentences)]
    rows = word_rows(sentences)
    trees: dict[Part, np.ndarray] = {}
    everything = (part for sentence_parts in parts for part in sentence_parts)
    for batch in batch_by_size(everything, lambda part: (part.end - part.start) ** 2, max_cells):
        words = np.concatenate([rows[index][start:end] for index, start, end in batch])
        chosen = vectors[torch.from_numpy(words).to(vectors.device, non_blocking=True)]
        trees.update(zip(batch, _best_trees(layer, sentences, batch, chosen), strict=True))
    return [
        _assemble(sentence, [(part, trees[part]) for part in sentence_parts])
        for sentence, sentence_parts in zip(sentences, parts, strict=True)
    ]


def word_rows(sentences: Sequence[Sentence]) -> list[np.ndarray]:
    """Where each sentence's words are among the vectors of all their tokens."""
    firsts = accumulate((len(sentence.tokens) for sentence in sentences), initial=0)
    return [first + np.array(s.words, int) for s, first in zip(sentences, firsts, strict=False)]


def compound_scores(sentences: Sequence[Sentence], parts: Sequence[Part]) -> Tensor:
    """[parts, n + 1, n + 1]: span scores that make one node of each hyphenated word."""
    n = max(part.end - part.start for part in parts)
    scores = np.zeros((len(parts), n + 1, n + 1), np.float32)
    for b, (index, first, last) in enumerate(parts):
        compounds = sentences[index].compounds
        for start, end in compounds[
            bisect_left(compounds, (first,)) : bisect_left(compounds, (last,))
        ]:
            scores[b, start - first, min(end, last) - first] = FORCED
    return torch.from_numpy(scores)


def _cut(index: int, sentence: Sentence, max_length: int) -> list[Part]:
    """Cut an over-long sentence at pauses if it can be, and outside hyphenated words."""
    n = len(sentence.words)
    if n <= max_length:
        return [Part(index, 0, n)] if n else []
    size, cuts = min(max_length, PART_LENGTH), [0]
    joined = {w for start, end in sentence.compounds for w in range(start + 1, end)}
    pauses = set(sentence.pauses)
    while n - cuts[-1] > size:
        places = range(cuts[-1] + 1, cuts[-1] + size + 1)
        late = cuts[-1] + size // 2
        cuts.append(max(places, key=lambda w: (w not in joined, w in pauses and w > late, w)))
    return [Part(index, start, end) for start, end in pairwise([*cuts, n])]


def _best_trees(
    layer: HashLayer, sentences: Sequence[Sentence], parts: list[Part], vectors: Tensor
) -> list[np.ndarray]:
    """For each part, [4, nodes]: starts and ends in words, codes, and probabilities' bits."""
    lengths = [part.end - part.start for part in parts]
    spans = compound_scores(sentences, parts).to(vectors.device, non_blocking=True)
    chart = layer.chart(vectors, lengths, spans)
    nodes = chart.best()
    marginals = chart.span_marginals[nodes.sentence, nodes.start, nodes.end].clamp(max=1)
    # All in one integer table, to leave a GPU in one copy.
    table = [nodes.start, nodes.end, chart.codes(nodes), marginals.float().view(torch.int32)]
    sizes = [2 * n - 1 for n in lengths]
    return np.split(torch.stack(table).cpu().numpy(), np.cumsum(sizes)[:-1], axis=1)


def _assemble(sentence: Sentence, trees: list[tuple[Part, np.ndarray]]) -> Parse:
    """Turn bounds in words into bounds in characters, under a root that covers everything."""
    if not trees:
        nothing = np.zeros(0, int)
        return Parse(sentence.start_char, sentence.end_char, nothing, nothing, nothing, nothing)
    words = np.array(sentence.words)
    pairs = sorted(find_pairs(sentence.tokens, sentence.spaces, sentence.words))
    tables = []
    for (_, start, end), table in trees:
        first, last = words[start + table[0]], words[start + table[1] - 1]
        after = words[start - 1] if start else -1
        before = words[end] if end < len(words) else len(sentence.tokens)
        near = pairs[bisect_right(pairs, (after + 1,)) : bisect_left(pairs, (before,))]
        _take_partners(first, last, [pair for pair in near if pair[1] < before], words)
        tables.append([sentence.offsets[first, 0], sentence.offsets[last, 1], *table[2:]])
    if len(tables) > 1:
        tables.insert(0, [[0], [0], [NO_CODE], np.ones(1, np.float32).view(np.int32)])
    starts, ends, codes, bits = np.concatenate(tables, axis=1)
    starts[0], ends[0] = sentence.start_char, sentence.end_char
    probabilities = bits.astype(np.int32).view(np.float32)
    return Parse(sentence.start_char, sentence.end_char, starts, ends, codes, probabilities)


def _take_partners(
    first: np.ndarray, last: np.ndarray, pairs: list[tuple[int, int]], words: np.ndarray
) -> None:
    """Widen the nodes that hold one of a pair of marks and have the other next to them.

    first, last: each node's first and last token. They are changed in place.
    """
    for opening, closing in pairs:
        inner = words[np.searchsorted(words, opening) : np.searchsorted(words, closing)]
        if len(inner):
            last[(first < opening) & (inner[-1] <= last) & (last < closing)] = closing
            first[(closing < last) & (opening < first) & (first <= inner[0])] = opening
