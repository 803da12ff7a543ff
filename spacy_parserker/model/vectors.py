"""The vectors that every head reads, and the layers between them and the encoder."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, chain
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, gelu, pad

from ..devices import to_device
from ..encoders.precision import project
from .sentence import Sentence


class Vectors(NamedTuple):
    """The vectors of some sentences, one sentence after another.

    tokens: [tokens, width], the encoder's vectors, standardised. Punctuation has them too.
    words: [words, hidden width], those of the words alone, after the hidden layers.
    first_words: the row in ``words`` at which each sentence starts.
    word_rows: each word's row in ``tokens``.
    """

    sentences: Sequence[Sentence]
    tokens: Tensor
    words: Tensor
    first_words: list[int]
    word_rows: np.ndarray

    @property
    def lengths(self) -> list[int]:
        return [len(sentence.words) for sentence in self.sentences]


class SharedLayers(nn.Module):
    """What lies between an encoder of some ``width`` and the heads.

    capitals: add a vector for each token's capitals, which an uncased encoder cannot see.
    """

    mean: Tensor
    deviation: Tensor

    def __init__(
        self, width: int, hidden_layers: int = 0, hidden_width: int = 384, capitals: int = 0
    ) -> None:
        super().__init__()
        self.settings = {
            "width": width,
            "hidden_layers": hidden_layers,
            "hidden_width": hidden_width,
        }
        self.word_width = hidden_width if hidden_layers else width
        self.context = Context(width, hidden_width, hidden_layers) if hidden_layers else None
        self.capitals: nn.Parameter | None = None
        if capitals:
            self.add_capitals()
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("deviation", torch.ones(width))

    def add_capitals(self) -> None:
        self.settings["capitals"] = True
        self.capitals = nn.Parameter(torch.zeros(4, self.settings["width"]))

    def standardise_by(self, sentences: Sequence[Sentence], encoded: Tensor) -> None:
        """Take the mean and the deviation from the words of a sample of the text."""
        words = encoded[_list_word_rows(sentences)].to(self.mean.device)
        self.mean, self.deviation = words.mean(0), words.std(0, correction=0).clamp(min=1e-3)

    def read_tokens(self, sentences: Sequence[Sentence], encoded: Tensor, drop: float) -> Tensor:
        """The encoder's [tokens, width], standardised."""
        tokens = dropout((encoded - self.mean) / self.deviation, drop)
        if self.capitals is None:
            return tokens
        kinds = np.array([*map(_classify_capitals, _list_tokens(sentences))], np.int64)
        return tokens + self.capitals.index_select(0, to_device(kinds, tokens.device))

    def forward(
        self,
        sentences: Sequence[Sentence],
        encoded: Tensor,
        drop: float = 0.0,
        lengths: Sequence[int] | None = None,
    ) -> Vectors:
        """From the encoder's [tokens, width].

        lengths: the words in each run that the hidden layers read alone. By default, a sentence.
        """
        sizes = [len(sentence.words) for sentence in sentences]
        tokens, rows = self.read_tokens(sentences, encoded, drop), _list_word_rows(sentences)
        words = tokens.index_select(0, to_device(rows, tokens.device))
        if self.context and len(words):
            words = self.context(words, lengths or sizes, drop)
        return Vectors(sentences, tokens, words, [*accumulate(sizes, initial=0)], rows)


def _list_tokens(sentences: Sequence[Sentence]) -> Iterator[str]:
    return chain.from_iterable(sentence.tokens for sentence in sentences)


@lru_cache(2**16)
def _classify_capitals(token: str) -> int:
    """0 if it has none, 1 as in "Oslo", 2 as in "NATO", and 3 as in "eBay"."""
    return 0 if token == token.lower() else 1 if token.istitle() else 2 if token.isupper() else 3


def _list_word_rows(sentences: Sequence[Sentence]) -> np.ndarray:
    """Where the words are among the vectors of all the tokens."""
    firsts = accumulate((len(sentence.tokens) for sentence in sentences), initial=0)
    pairs = zip(sentences, firsts, strict=False)
    return np.array([first + i for sentence, first in pairs for i in sentence.words], np.int64)


class Context(nn.Module):
    """Residual layers, each of which reads a word together with its two neighbours."""

    def __init__(self, width: int, hidden: int, layers: int) -> None:
        super().__init__()
        self.narrow = nn.Linear(width, hidden)
        self.norms = nn.ModuleList(nn.LayerNorm(hidden) for _ in range(layers + 1))
        self.reads = nn.ModuleList(nn.Linear(3 * hidden, hidden) for _ in range(layers))
        self.writes = nn.ModuleList(nn.Linear(hidden, hidden) for _ in range(layers))

    def forward(self, vectors: Tensor, lengths: Sequence[int], drop: float = 0.0) -> Tensor:
        """From [words, width], sentence after sentence, to [words, hidden]."""
        joined = torch.ones(len(vectors), 1)  # Whether the next word is in the same sentence.
        joined[torch.tensor(lengths).cumsum(0) - 1] = 0
        joined = to_device(joined, vectors.device)
        x = project(self.narrow, vectors)
        read: Any
        write: Any
        for norm, read, write in zip(self.norms, self.reads, self.writes, strict=False):
            h = norm(x)
            before, after = pad(h * joined, (0, 0, 1, -1)), pad(h, (0, 0, -1, 1)) * joined
            h = gelu(project(read, torch.cat([before, h, after], 1)))
            x = x + project(write, dropout(h, drop))
        return self.norms[-1](x)
