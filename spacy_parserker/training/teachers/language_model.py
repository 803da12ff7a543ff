"""What a left-to-right language model expects at each gap between a sentence's tokens."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForCausalLM, AutoTokenizer

from ...batching import batch_by_size
from ...encoders.fingerprints import fingerprint_tensors
from ...encoders.hub import load_cache_first, reporting_failed_download
from ...encoders.other_families import load_quietly
from ...learning.views import open_cache, recall
from ...trees.spelling import plain
from ...weight_files import digest

FORMAT = 1
BATCH_PIECES = 600
SAVED_TOGETHER = 256  # Sentences. An interrupted reading loses no more.
_LEANS_LEFT = re.compile(r"n't|'s|'re|'ve|'ll|'d|'m|[-,.;:!?)\]%']|\.\.\.", re.IGNORECASE)
_LEANS_RIGHT = {"(", "[", "$", "-"}


class Reading(NamedTuple):
    """What the model makes of a sentence. Row i is the gap before token i, or the end."""

    states: Tensor
    log_totals: Tensor  # Of the softmax over the vocabulary.
    surprise: Tensor  # At the piece that does come next.


class LanguageModel:
    def __init__(
        self, name: str, revision: str | None, cache: str | None, device: torch.device
    ) -> None:
        with reporting_failed_download(f"the language model {name!r}"):
            self.tokenizer: Any = load_cache_first(
                AutoTokenizer, name, "tokenizer.json", revision=revision
            )
            model = load_quietly(
                AutoModelForCausalLM, name, revision=revision, use_safetensors=True
            )
        self.model = model.eval().requires_grad_(False).to(device)
        self.output = model.get_output_embeddings()
        self.edge = model.config.eos_token_id
        self._fingerprint = fingerprint_tensors(dict(model.named_parameters()))
        self._cache = open_cache(cache)

    def read(self, sentences: Sequence[tuple[Sequence[str], Sequence[bool]]]) -> list[Reading]:
        """Read sentences, each given as its tokens and whether a space follows each."""
        readings = []
        for first in range(0, len(sentences), SAVED_TOGETHER):
            pieces = [self._pieces(*each) for each in sentences[first : first + SAVED_TOGETHER]]
            keys = [digest([FORMAT, self._fingerprint, each]) for each in pieces]
            found = recall(self._cache, dict(zip(keys, pieces, strict=True)), self._run)
            for key, each in zip(keys, pieces, strict=True):
                table = torch.tensor(np.frombuffer(found[key], np.float32)).view(len(each) + 1, -1)
                readings.append(Reading(table[:, :-2], table[:, -2], table[:, -1]))
        return readings

    def first_pieces(self, texts: Sequence[str]) -> list[int]:
        return sorted({self._encode(text)[0] for text in texts})

    def expects(self, reading: Reading, pieces: list[int]) -> Tensor:
        """The log probability that one of these pieces comes next: [gaps]."""
        logits = reading.states @ self.output.weight[pieces].cpu().T
        if self.output.bias is not None:
            logits += self.output.bias[pieces].cpu()
        return logits.logsumexp(1) - reading.log_totals

    def _encode(self, text: str) -> list[int]:
        ids = self.tokenizer.encode(text, add_special_tokens=False, split_special_tokens=True)
        return ids or [self.edge]

    def _pieces(self, tokens: Sequence[str], spaces: Sequence[bool]) -> list[list[int]]:
        """Each token's pieces, spaced as in running text, which is what the model knows."""
        pieces, joined, quoting = [], False, False
        for token, space in zip(map(plain, tokens), spaces, strict=True):
            joined = joined or bool(_LEANS_LEFT.fullmatch(token)) or (token == '"' and quoting)
            pieces.append(self._encode(token if joined else f" {token}"))
            quoting ^= token == '"'
            joined = not space or token in _LEANS_RIGHT or (token == '"' and quoting)
        return pieces

    def _run(self, sentences: list[list[list[int]]]) -> list[bytes]:
        ids = [torch.tensor([self.edge, *(i for t in s for i in t), self.edge]) for s in sentences]
        limit = self.model.config.max_position_embeddings
        tables: dict[int, Tensor] = {}
        for batch in batch_by_size(range(len(ids)), lambda i: len(ids[i]), BATCH_PIECES):
            inputs = pad_sequence([ids[i][:-1][:limit] for i in batch], batch_first=True)
            hidden = self.model.base_model(inputs.to(self.model.device), use_cache=False)[0]
            gaps = [torch.tensor([0, *map(len, sentences[i])]).cumsum(0) for i in batch]
            # Past the model's limit, each gap takes the last state that there is.
            states = torch.cat(
                [h[g.clamp(max=limit - 1)] for h, g in zip(hidden, gaps, strict=True)]
            )
            following = torch.cat([ids[i][g + 1] for i, g in zip(batch, gaps, strict=True)])
            logits = self.output(states)
            totals = logits.logsumexp(1, keepdim=True)
            surprise = totals - logits.gather(1, following[:, None].to(logits.device))
            parts = torch.cat([states, totals, surprise], 1).cpu().split([len(g) for g in gaps])
            tables.update(zip(batch, parts, strict=True))
        return [tables[i].numpy().tobytes() for i in range(len(ids))]
