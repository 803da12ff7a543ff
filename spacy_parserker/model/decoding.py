"""From sentences to their best trees."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise, starmap
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..batching import batch_by_size
from ..chart import PRUNED, Chart, Nodes
from ..devices import to_device
from ..errors import ParserkerError
from ..trees.labels import Label
from ..trees.parse import Parse
from .assembling import assemble
from .calibration import calibrate_phrases
from .codebook import CodeBook
from .hash_layer import HashChart, HashLayer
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


# A parser: given some parts, and span scores on the CPU to add to its own, it fills a chart.
MakeChart = Callable[[list[Part], Tensor], Chart]


def decode(
    sentences: Sequence[Sentence],
    make_chart: MakeChart,
    limits: Limits,
    bits: int = 0,
    codebook: CodeBook | None = None,
) -> list[Parse]:
    """Each sentence's best tree. One that is over the limit is parsed in parts."""
    max_length, max_cells = limits
    parts = [
        _cut_into_parts(index, sentence, max_length) for index, sentence in enumerate(sentences)
    ]
    trees: dict[Part, Parse] = {}
    everything = (part for sentence_parts in parts for part in sentence_parts)
    for batch in batch_by_size(everything, lambda part: (part.end - part.start) ** 2, max_cells):
        trees.update(
            zip(batch, _best_trees(sentences, batch, make_chart, bits, codebook), strict=True)
        )
    return [
        assemble(sentence, [trees[part] for part in its_parts], bits, codebook)
        for sentence, its_parts in zip(sentences, parts, strict=True)
    ]


def hash_charts(layer: HashLayer, sentences: Sequence[Sentence], vectors: Tensor) -> MakeChart:
    """Charts that a hash layer scores. vectors: [tokens, width], sentence after sentence."""
    rows = word_rows(sentences)

    def make_chart(parts: list[Part], spans: Tensor) -> Chart:
        words = np.concatenate([rows[index][start:end] for index, start, end in parts])
        chosen = vectors[to_device(words, vectors.device)]
        lengths = [part.end - part.start for part in parts]
        return layer.chart(chosen, lengths, to_device(spans, vectors.device))

    return make_chart


def word_rows(sentences: Sequence[Sentence]) -> list[np.ndarray]:
    """Where each sentence's words are among the vectors of all their tokens."""
    firsts = accumulate((len(sentence.tokens) for sentence in sentences), initial=0)
    return [first + s.word_array for s, first in zip(sentences, firsts, strict=False)]


def whole_parts(sentences: Sequence[Sentence]) -> list[Part]:
    """One part for each sentence."""
    return [Part(index, 0, len(sentence.words)) for index, sentence in enumerate(sentences)]


def forced_scores(sentences: Sequence[Sentence], parts: Sequence[Part]) -> Tensor:
    """Span scores, [parts, n + 1, n + 1]: FORCED for a hyphenated word, twice for a user's span."""
    n = max(part.end - part.start for part in parts)
    scores = np.zeros((len(parts), n + 1, n + 1), np.float32)
    for b, (index, first, last) in enumerate(parts):
        for times, spans in enumerate((sentences[index].compounds, sentences[index].required), 1):
            for start, end in spans[bisect_left(spans, (first,)) : bisect_left(spans, (last,))]:
                if min(end, last) - start > 1:
                    scores[b, start - first, min(end, last) - first] = times * FORCED
    return torch.from_numpy(scores)


def _cut_into_parts(index: int, sentence: Sentence, max_length: int) -> list[Part]:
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
                f"A span of the brackets setting has over {size} words, in a sentence that is "
                "parsed in parts. Leave that span out, or raise max_length."
            )
        late = cuts[-1] + size // 2
        cuts.append(max(places, key=lambda w: (w not in joined, w in pauses and w > late, w)))
    return [Part(index, start, end) for start, end in pairwise([*cuts, n])]


def _best_trees(
    sentences: Sequence[Sentence],
    parts: list[Part],
    make_chart: MakeChart,
    bits: int,
    codebook: CodeBook | None,
) -> list[Parse]:
    """Each part's best tree, with offsets that count its sentence's words."""
    forced = forced_scores(sentences, parts)
    chart = make_chart(parts, _prune_wide_spans(forced, parts) if bits else forced)
    return read_nodes(chart, chart.best(), parts, forced, codebook)


def _prune_wide_spans(forced: Tensor, parts: list[Part]) -> Tensor:
    """Span scores that keep a hash layer's time from growing with the cube of the length.

    A wide span stays only if it ends where the part does, or where a wide forced span does.
    """
    scores = forced
    for b, part in enumerate(parts):
        if (n := part.end - part.start) > PRUNED_LENGTH:
            wide = torch.ones_like(forced[b], dtype=torch.bool).triu(WIDEST + 1)
            needed = (wide & (forced[b] > 0)).any(0)
            needed[n] = True
            scores = forced.clone() if scores is forced else scores
            scores[b].masked_fill_(wide & ~needed, 2 * PRUNED)
    return scores


def read_nodes(
    chart: Chart, nodes: Nodes, parts: list[Part], forced: Tensor, codebook: CodeBook | None
) -> list[Parse]:
    """A parse for each part, from the nodes of one tree for each."""
    cells = nodes.sentence, nodes.start, nodes.end
    lengths = [part.end - part.start for part in parts]
    columns = [nodes.start, nodes.end, chart.codes(nodes)]
    if codebook:
        # A root must have a category. Any other forced node stays, with one or without.
        forced = forced.clone()
        forced[range(len(parts)), 0, lengths] = torch.inf
        score = to_device(forced, nodes.start.device)[cells]
        labels = codebook.find_labels(chart.bit_scores(nodes), nodes.is_leaf, score.isinf())
        columns += [labels, score > 0]
    starts, ends, codes, *labelled = torch.stack(columns).tolist()  # One copy from a GPU.
    chains = [codebook.labels[i].categories for i in labelled[0]] if codebook else []
    if codebook and isinstance(chart, HashChart) and chart.calibration:
        # Three nodes in four are words, are forced, or are about to be dropped.
        doubtful = labels.new_tensor(list(map(len, chains))).bool() & ~nodes.is_leaf & (score <= 0)
        phrases = Nodes(*(column[doubtful] for column in nodes))
        chances = calibrate_phrases(chart, phrases, codebook, chart.calibration)
        probabilities = chances.new_ones(len(chains)).masked_scatter(doubtful, chances).tolist()
    else:
        probabilities = chart.span_marginals[cells].clamp(max=1).float().tolist()
    functions = None
    if isinstance(chart, HashChart) and chart.function_head and chains:
        functions = chart.function_head.read_tags(chart.function_scores(nodes), chains)
    parses = []
    edges = pairwise(accumulate((2 * n - 1 for n in lengths), initial=0))
    for part, rows in zip(parts, starmap(slice, edges), strict=True):
        parse = Parse(
            starts=[part.start + start for start in starts[rows]],
            ends=[part.start + end for end in ends[rows]],
            codes=codes[rows] if chart.bits else [None] * len(codes[rows]),
            probabilities=probabilities[rows],
            functions=functions and functions[rows],
        )
        if codebook:
            indices, is_forced = labelled
            parse = _add_labels(parse, [codebook.labels[i] for i in indices[rows]], is_forced[rows])
        parses.append(parse)
    return parses


def _add_labels(parse: Parse, labels: list[Label], is_forced: list[int]) -> Parse:
    """Add categories and tags, and drop the nodes that only made the tree binary."""
    tags = {start: x.tag for start, x in zip(parse.starts, labels, strict=True) if x.tag}
    parse = replace(parse, labels=[label.categories for label in labels], tags=tags)
    return parse.take_nodes(i for i, label in enumerate(labels) if any(label) or is_forced[i])
