"""Universal Dependencies: each token's head, relation and part of speech (Dozat and Manning 2017).

It reads the encoder's vectors through layers of its own, so no other head's training moves it.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, dropout, gelu

from ...batching import batch_by_size
from ...devices import to_device
from ...encoders.precision import project
from ...trees.arcs import TRAITS, Arcs
from ...trees.tree import Tree
from ..arborescence import best_heads, find_strays
from ..vectors import Context, SharedLayers, Vectors
from .base import Head
from .roles import NO_ARGUMENT, SIGNS, Forest, RoleScorer

POS = (
    "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON", "PROPN",
    "PUNCT", "SCONJ", "SYM", "VERB", "X",
)  # fmt: skip
EDGES = (1, 2, 3, 4, 5, 7, 10, 15, 24)  # The distances at which a new class of distance starts.
DISTANCES = 2 * len(EDGES) + 1
LONGEST, PART = 2000, 250  # A sentence of more tokens is read in parts, which join at the root.
CELLS = 40_000  # Pairs of tokens in one padded batch.
NEVER = -1e4  # The score of what must not be chosen.
# Given a sentence's number and its scores, as ``arborescence`` has them, it gives the heads.
Choose = Callable[[int, np.ndarray], np.ndarray]
# Given the scores of [tokens, relations], it gives each token's relation and part of speech.
Name = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]


class ArcHead(Head):
    """Scores each pair of tokens as a dependent and its head. A root is its own head here.

    relations: their names, "root" first.
    hidden, layers: the size of its ``Context``.
    width: that of the vectors that are paired.
    unstated: the traits that it was never taught.
    """

    drop = 0.1  # In training.

    def __init__(
        self,
        shared: SharedLayers,
        relations: Sequence[str],
        hidden: int = 320,
        layers: int = 2,
        width: int = 128,
        unstated: Sequence[str] = (),
    ) -> None:
        super().__init__()
        self.relations, self.hidden, self.layers, self.width = [*relations], hidden, layers, width
        self.unstated = frozenset(unstated)
        self.context = Context(shared.settings["width"], hidden, layers)
        self.sizes = [width, width, DISTANCES, width, width, len(POS), len(TRAITS)]
        self.outputs = nn.Linear(hidden, sum(self.sizes))
        self.outputs.weight.data[-len(TRAITS) :] = 0  # A trait that is never taught is never given.
        self.outputs.bias.data[-len(TRAITS) :] = -2
        self.distances = nn.Parameter(torch.zeros(DISTANCES, width))
        self.names = nn.Linear(width, len(relations))
        self.roles = RoleScorer(hidden, len(relations), 3 * width // 4)

    @property
    def settings(self) -> dict[str, Any]:
        own = {name: getattr(self, name) for name in ("relations", "hidden", "layers", "width")}
        return own | {"unstated": sorted(self.unstated)}

    def take_over(self, earlier: "ArcHead") -> None:
        """Start from another head, whose relations are the first of these."""
        nn.init.zeros_(self.names.weight)
        nn.init.constant_(self.names.bias, -3.0)
        for own, theirs in zip(self.parameters(), earlier.parameters(), strict=True):
            if own is not self.roles.paths:
                own.data[tuple(map(slice, theirs.shape))] = theirs.data
        self.roles.take_paths(earlier.roles)

    def loss(self, vectors: Vectors, gold: Sequence[Tree]) -> Tensor | float:
        """Only the trees that have arcs teach it."""
        if not (known := [tree.arcs for tree in gold if tree.arcs]):
            return 0.0
        has_arcs = np.repeat([bool(x.arcs) for x in gold], [len(x.tokens) for x in gold])
        rows = to_device(np.flatnonzero(has_arcs), vectors.tokens.device)
        return self.measure(vectors.tokens.index_select(0, rows), known)

    def measure(self, tokens: Tensor, known: Sequence[Arcs]) -> Tensor:
        """The loss of some sentences' arcs, summed over their [tokens, width]."""
        device, lengths = tokens.device, [len(arcs.heads) for arcs in known]
        hidden = dropout(self.context(tokens, lengths, self.drop), self.drop)
        *pairing, own, other, pos, traits = project(self.outputs, hidden).split(self.sizes, 1)
        heads, relations, tags, has_trait, is_stated = self._tabulate(known)
        total = cross_entropy(pos, to_device(tags, device), reduction="sum") / 2
        wanted, weight = to_device(has_trait, device), to_device(is_stated, device)
        total += binary_cross_entropy_with_logits(traits, wanted, weight, reduction="sum") / 2
        guesses = np.zeros_like(heads)
        for _, cells, is_real, scores in _score_pairs(pairing, lengths):
            scores, firsts = scores[to_device(is_real, device)], (cells[:, :1] + 0 * cells)[is_real]
            wanted = to_device(heads[cells[is_real]] - firsts, device)
            total += cross_entropy(scores, wanted, reduction="sum")
            guesses[cells[is_real]] = scores.argmax(1).cpu().numpy() + firsts
        odds = self._score_relations(own, other, heads)
        total += cross_entropy(odds, to_device(relations, device), reduction="sum")
        # The roles learn on this head's own trees, as those are what they will be given.
        with torch.no_grad():
            names = self._score_relations(own, other, guesses).argmax(1).cpu().numpy()
        return total + self.roles.loss(hidden, self._plant(guesses, names, tags, lengths), known)

    def decode(
        self,
        vectors: Vectors,
        trees: list[Tree],
        choose: Choose | None = None,
        name: Name | None = None,
    ) -> list[Tree]:
        """``choose`` and ``name`` take the place of its own choices. The roles follow them."""
        lengths = [len(tree.tokens) for tree in trees]
        if not any(lengths):
            return trees
        hidden = self.context(vectors.tokens, [n for n in lengths if n])
        *pairing, own, other, pos, traits = project(self.outputs, hidden).split(self.sizes, 1)
        heads = _choose_heads(pairing, lengths, choose)
        places = torch.arange(len(TRAITS), device=hidden.device)
        relations = self._score_relations(own, other, heads)
        columns = relations.argmax(1), pos.argmax(1)
        names, tags, marks = (
            torch.stack([*columns, ((traits > 0).long() << places).sum(1)]).cpu().numpy()
        )
        if name:
            names, tags = name(relations.float().cpu().numpy())
        forest, firsts = self._plant(heads, names, tags, lengths), [*accumulate(lengths, initial=0)]
        roles = self.roles.decode(hidden, forest, firsts[:-1])
        within = np.where(forest.heads < 0, -1, heads - np.repeat(firsts[:-1], lengths))
        table = (
            within.tolist(),
            [*map(self.relations.__getitem__, names.tolist())],
            [*map(POS.__getitem__, tags.tolist())],
            [*map(_spell_traits, marks.tolist())],
        )
        return [
            replace(
                tree, arcs=Arcs._make([*(tuple(x[a:b]) for x in table), (*own,), self.unstated])
            )
            for tree, (a, b), own in zip(trees, pairwise(firsts), roles, strict=True)
        ]

    def _score_relations(self, own: Tensor, other: Tensor, heads: np.ndarray) -> Tensor:
        """[tokens, relations], given the row of each token's head. Only a root's is "root"."""
        gaps = heads - np.arange(len(heads))
        rows, distances = to_device(np.stack([heads, _classify(gaps)]), own.device)
        hidden = gelu(own + other.index_select(0, rows) + self.distances.index_select(0, distances))
        is_wrong = (gaps == 0)[:, None] != (np.arange(len(self.relations)) == 0)
        return project(self.names, hidden).masked_fill(to_device(is_wrong, own.device), NEVER)

    def _tabulate(self, gold: Sequence[Arcs]) -> tuple[np.ndarray, ...]:
        """Each token's head's row, its relation, tag and traits, and which traits are stated."""
        names = {name: index for index, name in enumerate(self.relations)}
        tags, traits, stated = {tag: i for i, tag in enumerate(POS)}, [], []
        rows: list[tuple] = []
        for arcs in gold:
            first = len(rows)
            for i, (head, name, tag, own) in enumerate(zip(*arcs[:4], strict=True)):
                # Torch ignores the target -100. No relation is learnt that the head lacks.
                relation = names.get(name, names.get(name.partition(":")[0], -100))
                relation = relation if (relation == 0) == (head < 0) else -100
                rows.append((first + (i if head < 0 else head), relation, tags.get(tag, -100)))
                traits.append([trait in own for trait in TRAITS])
            stated += [[trait not in arcs.unstated for trait in TRAITS]] * len(arcs.heads)
        return (*np.array(rows).T, *(np.array(x, np.float32) for x in (traits, stated)))

    def _plant(
        self, heads: np.ndarray, names: np.ndarray, tags: np.ndarray, lengths: list[int]
    ) -> Forest:
        """The trees as the roles read them."""
        heads, tags = np.where(heads == np.arange(len(heads)), -1, heads), tags.clip(min=-1)
        bases = np.array([name.partition(":")[0] for name in self.relations])
        is_open = np.isin(bases, ["xcomp", "advcl", "acl", "conj"])[names]
        is_predicate = (tags == POS.index("VERB")) | is_open & (tags == POS.index("ADJ"))
        is_predicate |= (tags == POS.index("AUX")) & ~np.isin(bases, ["aux", "cop"])[names]
        is_predicate[heads[np.isin(bases, [*SIGNS])[names] & (heads >= 0)]] = True
        is_predicate |= (bases == "xcomp")[names] | (bases == "conj")[names] & is_predicate[heads]
        is_argument = ~np.isin(POS, [*NO_ARGUMENT])[tags] & ~np.isin(bases, _MINOR)[names]
        is_argument |= np.isin(bases, _ARGUMENTS)[names]
        sentences = np.repeat(np.arange(len(lengths)), lengths)
        return Forest(heads, names, sentences, is_predicate, is_argument)


_MINOR = ["det", "case", "aux", "cop", "mark", "cc", "punct", "goeswith", "fixed"]
_ARGUMENTS = ["nsubj", "csubj", "obj", "iobj", "obl", "ccomp", "xcomp", "advcl", "conj"]


def list_relations(trees: Iterable[Tree]) -> list[str]:
    """The relations that a head needs for some trees. With no arcs there is only "root"."""
    names = {name for tree in trees if tree.arcs for name in tree.arcs.relations}
    return ["root", *sorted(names - {"root"})]


def _score_pairs(
    pairing: Sequence[Tensor], lengths: Sequence[int]
) -> Iterable[tuple[list[int], np.ndarray, np.ndarray, Tensor]]:
    """Padded batches: the sentences' numbers, their rows, which are real, and [batch, n, n]."""
    queries, keys, by_distance = pairing
    firsts, device = np.cumsum([0, *lengths]), queries.device
    # In double precision, no rounding that depends on the batch can change a score.
    exact = torch.float64 if queries.is_cpu and not torch.is_grad_enabled() else queries.dtype
    for batch in batch_by_size(np.flatnonzero(lengths).tolist(), lambda i: lengths[i] ** 2, CELLS):
        places = np.arange(lengths[batch[-1]])
        is_real = places < np.diff(firsts)[batch, None]
        cells = firsts[batch, None] + places * is_real
        rows, classes = to_device(cells.ravel(), device), _classify(places - places[:, None])
        q, k, d = (
            x.index_select(0, rows).view(*cells.shape, -1) for x in (queries, keys, by_distance)
        )
        # s(d, h) = q_d . k_h / sqrt(width) + a term that word d gives to the distance h - d
        scores = (q.to(exact) @ k.to(exact).mT).to(d) * q.shape[2] ** -0.5
        scores = scores + d.gather(2, to_device(classes, device).expand_as(scores))
        yield batch, cells, is_real, scores.masked_fill(to_device(~is_real[:, None], device), NEVER)


def _choose_heads(pairing: list[Tensor], lengths: list[int], choose: Choose | None) -> np.ndarray:
    """The row of each token's head. Most sentences' best heads make a tree with no search."""
    parts = [
        (number, min(size, n - at))
        for number, n in enumerate(lengths)
        for size in [PART if n > LONGEST else LONGEST]
        for at in range(0, n, size)
    ]
    heads = np.zeros(sum(lengths), np.int64)
    for batch, cells, is_real, found in _score_pairs(pairing, [n for _, n in parts]):
        scores, places = found.cpu().numpy(), np.arange(cells.shape[1])
        best = np.where(is_real, scores.argmax(2), places)
        is_root = best == places
        flat = np.where(is_root, -1, best + len(places) * np.arange(len(batch))[:, None])
        has_cycle = find_strays(flat.ravel()).reshape(best.shape).any(1)
        for b in np.flatnonzero(has_cycle | ((is_root & is_real).sum(1) != 1) | bool(choose)):
            number, n = parts[batch[b]]
            own = scores[b, :n, :n].astype(np.float64)
            tree = choose(number, own) if choose and n == lengths[number] else best_heads(own)
            best[b, :n] = np.where(tree < 0, places[:n], tree)
        heads[cells[is_real]] = (cells[:, :1] + best)[is_real]
    for first, n in zip(accumulate(lengths, initial=0), lengths, strict=False):
        if n > LONGEST:
            roots = first + np.flatnonzero(heads[first : first + n] == np.arange(first, first + n))
            heads[roots] = roots[0]
    return heads


def _classify(gaps: np.ndarray) -> np.ndarray:
    """The class of each signed distance."""
    return np.sign(gaps) * np.searchsorted(EDGES, abs(gaps), "right") + len(EDGES)


@cache
def _spell_traits(marks: int) -> str:
    return "|".join(trait for place, trait in enumerate(TRAITS) if marks >> place & 1)
