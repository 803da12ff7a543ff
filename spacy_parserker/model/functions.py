"""Function tags, such as the SBJ of NP-SBJ: what a phrase does in its clause."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu

from ..chart import Nodes
from ..devices import to_device
from ..encoders.precision import project
from ..trees.parse import Functions

WIDTH = 128
LAST = ("SBJ", "PRD", "CLR", "TPC")  # Treebanks write these after any other, as in PP-LOC-PRD.


class FunctionHead(nn.Module):
    """Scores function tags from a phrase's first and last word.

    names: a category, a space and a tag, such as "NP SBJ". Each has a score of its own, which
    counts only for the phrases of that category, and says yes if it is above 0.
    """

    def __init__(self, width: int, names: Sequence[str]) -> None:
        super().__init__()
        self.names = list(names)
        self.pairs = [tuple(name.split(" ", 1)) for name in names]
        self.ends, self.scores = nn.Linear(width, 2 * WIDTH), nn.Linear(WIDTH, len(names))
        nn.init.constant_(self.scores.bias, -3.0)  # Most phrases have no tag.

    def forward(self, words: Tensor, lengths: Sequence[int], nodes: Nodes) -> Tensor:
        """[nodes, names], from words: [words, width], sentence after sentence."""
        firsts = to_device(torch.tensor([0, *lengths]).cumsum(0), words.device)
        as_first, as_last = project(self.ends, words).chunk(2, 1)
        at = firsts[nodes.sentence]
        return project(self.scores, gelu(as_first[at + nodes.start] + as_last[at + nodes.end - 1]))

    def read_tags(self, scores: Tensor, chains: Sequence[tuple[str, ...]]) -> list[Functions]:
        """Each node's tags. ``chains`` has each node's categories."""
        found: list[Functions] = [()] * len(chains)
        for node, index in (scores > 0).nonzero().tolist():
            category, tag = self.pairs[index]
            if category in chains[node]:
                tags = list(found[node] or [()] * len(chains[node]))
                level = chains[node].index(category)
                tags[level] = tuple(sorted((*tags[level], tag), key=LAST.__contains__))
                found[node] = tuple(tags)
        return found
