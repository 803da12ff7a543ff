"""The code vocabulary of a labelled model."""

import random
from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import torch
from torch import Tensor

from ..devices import to_device
from ..trees.labels import Label

REMEMBERED = 150_000  # Codes drift in training, so only this many of the latest nodes count.
OFTEN = 64  # A code that was met fewer times than this needs more evidence than the others.


class _Nearest(NamedTuple):
    values: Tensor
    indices: Tensor


class CodeBook:
    """A labelled model's vocabulary: each code stands for the label that it met most often.

    marks: the tag of each punctuation token. Those are no nodes, and so have no code.
    met: [2, nodes], a code and the index of a label.
    """

    def __init__(
        self, labels: Sequence[Label], marks: Mapping[str, str], met: Tensor | None = None
    ) -> None:
        self.labels, self.marks = list(labels), dict(marks)
        self.indices = {label: index for index, label in enumerate(labels)}
        self.met = torch.zeros(2, 0, dtype=torch.long) if met is None else met

    def add_label(self, label: Label) -> int:
        """The index of a label, which is added if it is new."""
        if label not in self.indices:
            self.indices[label] = len(self.labels)
            self.labels.append(label)
        return self.indices[label]

    def record_codes(self, codes: Tensor, labels: Tensor) -> None:
        """Note which label each of a training batch's codes stood for."""
        self.met = torch.cat([self.met, torch.stack([codes, labels]).cpu()], 1)[:, -REMEMBERED:]
        self.__dict__.pop("table", None)

    @cached_property
    def table(self) -> Tensor:
        """Each code's commonest label as a leaf and as a phrase: [3, entries].

        The rows are the code, the label, and how many times they met, up to ``OFTEN``.
        """
        pairs, counts = self.met.unique(dim=1, return_counts=True)
        rows = torch.cat([pairs, counts[None]])[:, counts.argsort(stable=True)]
        commonest = {
            (code, bool(self.labels[label].tag)): (code, label, min(count, OFTEN))
            for code, label, count in rows.T.tolist()
        }
        return torch.tensor(sorted(commonest.values()), dtype=torch.long).view(-1, 3).T

    def summarise(self) -> Tensor:
        """The fewest nodes that give the same table, as ``met``."""
        return self.table[:2].repeat_interleave(self.table[2], dim=1)

    def find_labels(self, bits: Tensor, is_leaf: Tensor, needs_category: Tensor) -> Tensor:
        """The label of each node's code, or of the nearest code that was seen: [nodes].

        bits: [nodes, bits], their scores. To change a bit costs as much as the model is sure of it.
        needs_category: the phrases that may not be taken for ones that binarising added.
        """
        if not self.table.numel():
            return torch.zeros_like(is_leaf, dtype=torch.long)
        # A node's wrong kinds of label: a leaf's, a phrase's, and that of an added node.
        wrong = torch.stack([~is_leaf, is_leaf, is_leaf | needs_category], 1)
        return to_device(self.table[1], bits.device)[self._find_nearest(bits, wrong).indices]

    def measure_phrase_lead(self, bits: Tensor) -> Tensor:
        """By how much each node is nearer to a phrase's code than to an added node's: [nodes]."""
        as_phrase, as_added = (
            self._find_nearest(bits, bits.new_tensor([wrong]).expand(len(bits), -1)).values
            for wrong in ([1, 0, 1], [1, 1, 0])
        )
        return (as_phrase - as_added).float()

    def _find_nearest(self, bits: Tensor, wrong: Tensor) -> _Nearest:
        """Each node's nearest entry in the table, of a kind that is not ``wrong``: [nodes, 3]."""
        # Three more columns rule out the labels of the wrong kind. The last favours common
        # labels, as a node that is halfway between two of them is often nearest to a rare third.
        exact = torch.float32 if bits.is_mps else torch.float64
        queries = torch.cat([bits, -1e6 * wrong, bits.new_ones(len(bits), 1)], 1).to(exact)
        keys = to_device(self._make_keys(bits.shape[1]), bits.device).to(exact)
        parts = [(part @ keys).max(1) for part in queries.split(256)]
        return _Nearest(*map(torch.cat, zip(*parts, strict=True)))

    def _make_keys(self, bits: int) -> Tensor:
        """Each entry's bits, which of three kinds it is, and its log count: [bits + 4, entries]."""
        codes, labels, counts = self.table
        kinds = torch.tensor([0 if x.tag else 1 if x.categories else 2 for x in self.labels])
        is_kind = kinds[labels] == torch.arange(3)[:, None]
        return torch.cat([unpack(codes, bits).T, is_kind, counts[None].log()])


def unpack(codes: Tensor, bits: int) -> Tensor:
    """The codes' bits as 0 and 1, the most significant first: [codes, bits]."""
    return codes[:, None] >> torch.arange(bits - 1, -1, -1, device=codes.device) & 1


@lru_cache(maxsize=1)
def anchor_codes(labels: tuple[Label, ...], bits: int) -> Tensor:
    """A code for each: [labels]. Its first bits stand for the categories, and the rest the tag."""
    low = 2 * bits // 5
    chains = _far_apart([label.categories for label in labels], bits - low)
    tags = _far_apart([label.tag for label in labels], low)
    return torch.tensor([chains[label.categories] << low | tags[label.tag] for label in labels])


def _far_apart(values: Sequence[Hashable], bits: int) -> dict[Hashable, int]:
    """A code for each value, the best of some seeded draws. Later values change no earlier one."""
    rng = random.Random(0)
    codes: dict[Hashable, int] = {}

    def room(code: int) -> int:
        return min(((code ^ other).bit_count() for other in codes.values()), default=0)

    for value in dict.fromkeys(values):
        codes[value] = max((rng.getrandbits(bits) for _ in range(64)), key=room)
    return codes
