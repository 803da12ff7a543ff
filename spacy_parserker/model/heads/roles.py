"""Each predicate's arguments, the understood ones too, learnt from enhanced dependencies.

A pair of words is scored by their vectors and by the path between them in the dependency tree.
Paths look alike in all languages, so what a few treebanks teach holds for the others.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, dropout, embedding_bag, gelu

from ...devices import to_device
from ...encoders.precision import project
from ...trees.arcs import ROLES, Arcs, Role, to_role

UP, DOWN = 4, 3  # A path has fewer arcs than these from the predicate up, and from there down.
REACH = 60  # An argument is its predicate's own dependent, or within so many tokens of it.
DISTANCES = 2 * 6 + 1  # Either way, by powers of two.
NO_ARGUMENT = frozenset(["PUNCT", "CCONJ", "SCONJ", "PART", "INTJ"])  # Parts of speech.
# A word is a predicate if it is a verb, or has a dependent with one of these relations.
SIGNS = frozenset(["cop", "aux", "nsubj", "csubj", "obj"])
INDICES = {name: index for index, name in enumerate(ROLES, 1)}  # 0 is no role.


class Forest(NamedTuple):
    """The dependency trees of some sentences, end to end. Each array has an entry for each token.

    heads: the row of its head, or -1.
    relations: the index of its relation.
    sentences: the number of its sentence.
    is_predicate, is_argument: whether it may be one.
    """

    heads: np.ndarray
    relations: np.ndarray
    sentences: np.ndarray
    is_predicate: np.ndarray
    is_argument: np.ndarray


class RoleScorer(nn.Module):
    """Gives each pair of a predicate and another word one of ``ROLES``, or none."""

    def __init__(self, hidden: int, relations: int, width: int) -> None:
        super().__init__()
        self.relations, self.width = relations, width
        self.predicate, self.argument = nn.Linear(hidden, 2 * width), nn.Linear(hidden, 2 * width)
        self.dependents = nn.Linear(relations, width)
        features = DISTANCES + UP * DOWN + 1 + (UP + DOWN - 1) * (relations + 1)
        self.paths = nn.Parameter(0.1 * torch.randn(features, width))
        self.scores = nn.Linear(width, len(ROLES) + 1)

    def take_paths(self, earlier: "RoleScorer") -> None:
        """Copy another scorer's vectors for paths. Its relations are the first of these."""
        own, theirs, first = self.paths.data, earlier.paths.data, DISTANCES + UP * DOWN + 1
        own[:first] = theirs[:first]
        by_step = theirs[first:].view(-1, earlier.relations + 1, self.width)
        own[first:].view(len(by_step), -1, self.width)[:, : earlier.relations + 1] = by_step

    def forward(self, tokens: Tensor, forest: Forest, pairs: np.ndarray) -> Tensor:
        """[pairs, roles + 1], from [tokens, hidden] and the pairs' rows, [2, pairs]."""
        predicates, which = np.unique(pairs[0], return_inverse=True)
        flags = np.zeros((len(tokens) + 1, self.relations), np.float32)
        flags[forest.heads, forest.relations] = 1
        own, has, places, arguments, paths = (
            to_device(x, tokens.device)
            for x in (predicates, flags[predicates], which, pairs[1], self._trace(forest, pairs))
        )
        alone, paired = project(self.predicate, tokens.index_select(0, own)).chunk(2, 1)
        alone = alone + project(self.dependents, has)
        other, matched = project(self.argument, tokens).index_select(0, arguments).chunk(2, 1)
        hidden = (
            embedding_bag(paths, self.paths, mode="sum") + alone.index_select(0, places) + other
        )
        hidden = gelu(hidden.addcmul(paired.index_select(0, places), matched))
        return project(self.scores, dropout(hidden, 0.1, torch.is_grad_enabled()))

    def loss(self, tokens: Tensor, forest: Forest, gold: Sequence[Arcs]) -> Tensor | float:
        """A tree with no enhanced dependencies teaches only the roles of a word's own dependents.

        Those of a relative clause are left out too, since one of them may stand for its noun.
        """
        known: dict[tuple[int, int], int] = {}
        first = 0
        for arcs in gold:
            for predicate, argument, name in _list_known_roles(arcs):
                known[first + predicate, first + argument] = INDICES.get(name, 0)
            first += len(arcs.heads)
        pairs = _list_pairs(forest)
        default = np.array([-1 if arcs.roles is None else 0 for arcs in gold])[forest.sentences]
        wanted = np.array([known.get((a, b), default[a]) for a, b in pairs.T.tolist()], np.int64)
        if not (wanted >= 0).any():
            return 0.0
        scores = self(tokens, forest, pairs[:, wanted >= 0])
        return cross_entropy(scores, to_device(wanted[wanted >= 0], scores.device), reduction="sum")

    def decode(self, tokens: Tensor, forest: Forest, firsts: Sequence[int]) -> list[list[Role]]:
        """Each sentence's roles. ``firsts`` has the row at which each starts."""
        found: list[list[Role]] = [[] for _ in firsts]
        if (pairs := _list_pairs(forest)).size:
            scores = self(tokens, forest, pairs)
            # A pair has a role if all the roles together are likelier than none.
            is_role = scores[:, 1:].logsumexp(1) > scores[:, 0]
            names = ((scores[:, 1:].argmax(1) + 1) * is_role).cpu().numpy()
            pairs, sentences = pairs[:, names > 0], forest.sentences[pairs[0, names > 0]]
            rows = np.vstack([sentences, pairs - np.array(firsts)[sentences], names[names > 0]])
            for sentence, predicate, argument, name in rows.T.tolist():
                found[sentence].append(Role(predicate, argument, ROLES[name - 1]))
        return found

    def _trace(self, forest: Forest, pairs: np.ndarray) -> np.ndarray:
        """Each pair's rows of ``paths``: its distance, and its path's shape and relations."""
        heads, relations = np.append(forest.heads, -1), np.append(forest.relations + 1, 0)
        ups, downs = [pairs[0]], [pairs[1]]
        for chain, length in (ups, UP), (downs, DOWN):
            while len(chain) < length:
                chain.append(heads[chain[-1]])
        shape = np.full(pairs.shape[1], UP * DOWN)
        for i in reversed(range(UP)):
            for j in reversed(range(DOWN)):
                shape[(ups[i] == downs[j]) & (ups[i] >= 0)] = i * DOWN + j
        up, down = np.divmod(shape % (UP * DOWN), DOWN)
        # The predicate's own relation counts even where it is not on the path.
        steps = [relations[ups[0]], *(relations[ups[i]] * (i < up) for i in range(UP - 1))]
        steps += (relations[downs[j]] * (j < down) for j in range(DOWN - 1))
        gap = pairs[1] - pairs[0]
        distance = np.sign(gap) * np.minimum(np.frexp(abs(gap))[1], DISTANCES // 2) + DISTANCES // 2
        starts = DISTANCES + UP * DOWN + 1 + np.arange(len(steps)) * (self.relations + 1)
        return np.column_stack([distance, DISTANCES + shape, np.stack(steps, 1) + starts])


def _list_pairs(forest: Forest) -> np.ndarray:
    """The rows of each predicate and of each word that may be its argument: [2, pairs]."""
    predicates, arguments = np.flatnonzero(forest.is_predicate), np.flatnonzero(forest.is_argument)
    own = forest.sentences[predicates]
    first, last = (np.searchsorted(forest.sentences, own, side) for side in ("left", "right"))
    low = np.searchsorted(arguments, np.maximum(predicates - REACH, first))
    counts = np.searchsorted(arguments, np.minimum(predicates + REACH + 1, last)) - low
    places = np.arange(counts.sum()) + np.repeat(low + counts - counts.cumsum(), counts)
    pairs = np.stack([np.repeat(predicates, counts), arguments[places]])
    heads = forest.heads[arguments]
    is_far = (heads >= 0) & forest.is_predicate[heads] & (abs(heads - arguments) > REACH)
    pairs = np.hstack([pairs[:, pairs[0] != pairs[1]], np.stack([heads, arguments])[:, is_far]])
    return pairs[:, np.lexsort(pairs[::-1])] if is_far.any() else pairs


def _list_known_roles(arcs: Arcs) -> Sequence[Role]:
    if arcs.roles is not None:
        return arcs.roles
    return [
        Role(head, token, to_role(relation))
        for token, (head, relation) in enumerate(zip(arcs.heads, arcs.relations, strict=True))
        if head >= 0 and not arcs.relations[head].startswith("acl")
    ]
