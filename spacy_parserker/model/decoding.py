"""From sentences to their best trees."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..batching import batch_by_size
from ..chart import PRUNED, Chart, Nodes
from ..devices import to_device
from ..errors import ParserkerError
from ..trees.labels import Label
from ..trees.tree import Phrase, Tree, spell_code
from .assembling import WordTree, assemble
from .heads.categories import CodeBook
from .sentence import Sentence

PART_LENGTH = 100  # The most words in each part of a sentence that is over the limit.
PRUNED_LENGTH, WIDEST = 400, 150  # In a longer sentence, most spans that are wider are pruned.
FORCED = 1e5  # A span score that no tree can afford to miss.


class Limits(NamedTuple):
    """The most words in one chart, and the most cells in a batch of charts."""

    max_length: int = 1500
    max_cells: int = 250_000


class Part(NamedTuple):
    """Words ``start`` to ``end`` of a sentence: what one chart covers."""

    sentence: int
    start: int
    end: int

    @property
    def length(self) -> int:
        return self.end - self.start


# A parser: given some parts, and span scores on the CPU to add to its own, it fills a chart.
MakeChart = Callable[[list[Part], Tensor], Chart]
# Given trees that count their sentences' words, their bit scores, and which nodes need a category,
# it gives each node's odds for each label.
Weigh = Callable[[Nodes, Tensor, Tensor], Tensor]


def decode(
    sentences: Sequence[Sentence],
    make_chart: MakeChart,
    limits: Limits,
    bits: int = 0,
    book: CodeBook | None = None,
    weigh: Weigh | None = None,
) -> list[Tree]:
    """Each sentence's best tree. One that is over the limit is parsed in parts."""
    parts = cut_into_parts(sentences, limits.max_length)
    found: dict[Part, WordTree] = {}
    for batch in batch_by_size(parts, lambda part: part.length**2, limits.max_cells):
        forced = forced_scores(sentences, batch)
        chart = make_chart(batch, _prune_wide_spans(forced, batch) if bits else forced)
        trees = read_nodes(chart, chart.best(), batch, forced, book, weigh)
        found.update(zip(batch, trees, strict=True))
    by_sentence: list[list[WordTree]] = [[] for _ in sentences]
    for part in parts:
        by_sentence[part.sentence].append(found[part])
    marks = book.marks if book else None
    return [assemble(*pair, bits, marks) for pair in zip(sentences, by_sentence, strict=True)]


def cut_into_parts(sentences: Sequence[Sentence], max_length: int) -> list[Part]:
    """The parts of all the sentences, in order. A sentence with no word has none."""
    return [part for i, s in enumerate(sentences) for part in _cut_sentence(i, s, max_length)]


def whole_parts(sentences: Sequence[Sentence]) -> list[Part]:
    """One part for each sentence."""
    return [Part(index, 0, len(sentence.words)) for index, sentence in enumerate(sentences)]


def forced_scores(sentences: Sequence[Sentence], parts: Sequence[Part]) -> Tensor:
    """Span scores, [parts, n + 1, n + 1]: FORCED for a hyphenated word, twice for a user's span."""
    n = max(part.length for part in parts)
    scores = np.zeros((len(parts), n + 1, n + 1), np.float32)
    for b, (index, first, last) in enumerate(parts):
        for times, spans in enumerate((sentences[index].compounds, sentences[index].required), 1):
            for start, end in spans[bisect_left(spans, (first,)) : bisect_left(spans, (last,))]:
                is_padded = end - start == 1 and (start, end) in sentences[index].padded
                if min(end, last) - start > 1 or is_padded:
                    scores[b, start - first, min(end, last) - first] = times * FORCED
    return torch.from_numpy(scores)


def _cut_sentence(index: int, sentence: Sentence, max_length: int) -> list[Part]:
    """Cut an over-long sentence at pauses if it can be, and outside the spans that are forced."""
    n = len(sentence.words)
    if n <= max_length:
        return [Part(index, 0, n)] if n else []
    size, cuts = min(max_length, PART_LENGTH), [0]
    joined, required = (
        {w for start, end in spans for w in range(start + 1, end)}
        for spans in (sentence.compounds, sentence.required)
    )
    pauses = set(sentence.pauses)
    while n - cuts[-1] > size:
        places = [w for w in range(cuts[-1] + 1, cuts[-1] + size + 1) if w not in required]
        if not places:
            raise ParserkerError(
                f"A span that must be a node has over {size} words, in a sentence that is "
                "parsed in parts. Leave that span out, or raise max_length."
            )
        late = cuts[-1] + size // 2
        cuts.append(max(places, key=lambda w: (w not in joined, w in pauses and w > late, w)))
    return [Part(index, start, end) for start, end in pairwise([*cuts, n])]


def _prune_wide_spans(forced: Tensor, parts: list[Part]) -> Tensor:
    """Span scores that keep a hash layer's time from growing with the cube of the length.

    A wide span stays only if it ends where the part does, or where a wide forced span does.
    """
    scores = forced
    for b, part in enumerate(parts):
        if (n := part.length) > PRUNED_LENGTH:
            wide = torch.ones_like(forced[b], dtype=torch.bool).triu(WIDEST + 1)
            needed = (wide & (forced[b] > 0)).any(0)
            needed[n] = True
            scores = forced.clone() if scores is forced else scores
            scores[b].masked_fill_(wide & ~needed, 2 * PRUNED)
    return scores


def read_nodes(
    chart: Chart,
    nodes: Nodes,
    parts: list[Part],
    forced: Tensor,
    book: CodeBook | None,
    weigh: Weigh | None,
) -> list[WordTree]:
    """A tree for each part, from its binary one. A code book drops the nodes with no category."""
    cells, device = (nodes.sentence, nodes.start, nodes.end), nodes.start.device
    columns = [nodes.start, nodes.end, chart.codes(nodes)]
    if book and weigh:
        # A root and a user's span must have a category. A hyphenated word stays, even with none.
        forced = forced.clone()
        if roots := [(b, 0, part.length) for b, part in enumerate(parts) if part.length > 1]:
            forced[tuple(torch.tensor(roots).T)] = torch.inf
        score = to_device(forced, device)[cells]
        sentence, at = to_device(np.array(parts), device)[nodes.sentence, :2].T
        in_sentence = Nodes(sentence, *(at + column for column in nodes[1:]))
        odds = weigh(in_sentence, chart.bit_scores(nodes), score > FORCED)
        columns += [odds.argmax(1), score > 0]
    starts, ends, codes, *labelled = torch.stack(columns).tolist()  # One copy from a GPU.
    codes = codes if chart.bits else [None] * len(codes)
    if book:
        labels, stays = [book.labels[i] for i in labelled[0]], labelled[1]
    else:
        names = (spell_code(code, chart.bits) for code in codes)
        rows = zip(names, starts, ends, strict=True)
        labels = [Label((x,)) if b - a > 1 else Label((), x or "X") for x, a, b in rows]
    if book and book.calibration:
        # Calibrate only the phrases that are in doubt, which are a quarter of the nodes.
        doubtful = [i for i, x in enumerate(labels) if x.categories and not (x.tag or stays[i])]
        chosen = to_device(np.array(doubtful, np.int64), device)
        chances = book.calibrate_phrases(chart, Nodes(*(column[chosen] for column in nodes)))
        probabilities = chances.new_ones(len(labels)).index_copy(0, chosen, chances).tolist()
    else:
        probabilities = chart.span_marginals[cells].clamp(max=1).float().tolist()

    trees = []
    edges = pairwise(accumulate((2 * part.length - 1 for part in parts), initial=0))
    for part, (first, last) in zip(parts, edges, strict=True):
        trees.append(tree := WordTree([], [], []))
        for i in range(first, last):
            start, end, (chain, tag) = part.start + starts[i], part.start + ends[i], labels[i]
            if end - start == 1:
                tree.codes.append(codes[i])
                tree.tags.append(tag)
            elif not chain and stays[i]:
                chain = ("",)
            for label in chain:
                tree.phrases.append(Phrase(start, end, label, (), codes[i], probabilities[i]))
    return trees
