"""Function tags, such as the SBJ of NP-SBJ: what a phrase does in its clause."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, gelu

from ...devices import to_device
from ...encoders.precision import project
from ...trees.tree import Phrase, Tree
from ..vectors import SharedLayers, Vectors
from .base import Head

WIDTH = 128
LAST = ("SBJ", "PRD", "CLR", "TPC")  # Treebanks write these after any other, as in PP-LOC-PRD.


class FunctionHead(Head):
    """Scores function tags from a phrase's first and last word.

    names: a category, a space and a tag, such as "NP SBJ". Each has a score of its own, which
    counts only for the phrases of that category, and says yes if it is above 0.
    """

    def __init__(self, shared: SharedLayers, names: Sequence[str]) -> None:
        super().__init__()
        self.names = list(names)
        self.columns: dict[str, dict[str, int]] = {}  # By category, and then by tag.
        for column, name in enumerate(names):
            category, tag = name.split(" ", 1)
            self.columns.setdefault(category, {})[tag] = column
        self.ends = nn.Linear(shared.word_width, 2 * WIDTH)
        self.scores = nn.Linear(WIDTH, len(names))
        nn.init.constant_(self.scores.bias, -3.0)  # Most phrases have no tag.

    @property
    def settings(self) -> dict[str, Any]:
        return {"names": self.names}

    def take_over(self, earlier: "FunctionHead") -> None:
        """Start from what another head knows of the names that both have."""
        self.ends.load_state_dict(earlier.ends.state_dict())
        for name in set(self.names).intersection(earlier.names):
            for own, theirs in zip(
                self.scores.parameters(), earlier.scores.parameters(), strict=True
            ):
                own.data[self.names.index(name)] = theirs.data[earlier.names.index(name)]

    def forward(self, vectors: Vectors, phrases: Sequence[tuple[int, Phrase]]) -> Tensor:
        """[phrases, names]. Each phrase comes after the number of its sentence."""
        rows = []
        for number, phrase in phrases:
            start, end = vectors.sentences[number].words_within(phrase.start, phrase.end)
            rows.append(
                (vectors.first_words[number] + start, vectors.first_words[number] + end - 1)
            )
        firsts, lasts = to_device(torch.tensor(rows), vectors.words.device).T
        as_first, as_last = project(self.ends, vectors.words).chunk(2, 1)
        return project(self.scores, gelu(as_first[firsts] + as_last[lasts]))

    def loss(self, vectors: Vectors, gold: Sequence[Tree]) -> Tensor | float:
        """A tree that has no function tag at all teaches nothing about them."""
        phrases = [
            (number, phrase)
            for number, tree in enumerate(gold)
            if any(phrase.functions for phrase in tree.phrases)
            for phrase in tree.phrases
            if phrase.label in self.columns and tree.count_words(phrase.start, phrase.end)
        ]
        if not phrases:
            return 0.0
        cells = [
            (row, column, tag in phrase.functions)
            for row, (_, phrase) in enumerate(phrases)
            for tag, column in self.columns[phrase.label].items()
        ]
        rows, columns, wanted = to_device(torch.tensor(cells), vectors.words.device).T
        scores = self(vectors, phrases)[rows, columns]
        return binary_cross_entropy_with_logits(scores, wanted.float(), reduction="sum")

    def decode(self, vectors: Vectors, trees: list[Tree]) -> list[Tree]:
        found = [list(tree.phrases) for tree in trees]
        places = [
            (number, i)
            for number, phrases in enumerate(found)
            for i, phrase in enumerate(phrases)
            if phrase.label in self.columns
        ]
        if not places:
            return trees
        scores = self(vectors, [(number, found[number][i]) for number, i in places])
        for row, column in (scores > 0).nonzero().tolist():
            (number, i), (category, tag) = places[row], self.names[column].split(" ", 1)
            if (phrase := found[number][i]).label == category:
                tags = tuple(sorted((*phrase.functions, tag), key=LAST.__contains__))
                found[number][i] = phrase._replace(functions=tags)
        return [replace(x, phrases=tuple(own)) for x, own in zip(trees, found, strict=True)]


def list_names(trees: Iterable[Tree]) -> set[str]:
    """The names that a head needs for some trees."""
    return {f"{x.label} {tag}" for tree in trees for x in tree.phrases for tag in x.functions}
