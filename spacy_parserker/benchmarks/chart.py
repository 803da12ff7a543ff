"""The chart alone. Needs no spaCy: ``python -m spacy_parserker.benchmarks.chart``."""

import random
import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib.util import find_spec

import torch
from torch import Tensor

from ..chart import Chart
from .timing import race, table

BITS = 16
SENTENCES = {10: 64, 40: 16, 200: 2, 1000: 1}  # In a batch, by their length.
STRUCT_LIMIT = 200  # Past this, torch-struct's autograd takes many minutes.


def report(device: str, lengths: Sequence[int] = tuple(SENTENCES)) -> Iterator[str]:
    """Tables of the compiled back end beside the reference and torch-struct."""
    fused = "triton" if device == "cuda" else "numba"
    torch.manual_seed(0)
    batch = _mixed_lengths()
    pairs = torch.randn(len(batch), max(batch), max(batch), BITS, device=device)
    jobs = {name: partial(_train, batch, pairs, name) for name in (fused, "reference")}
    race(jobs, 2)  # Compiles.
    times = race(jobs, 15)
    ratio = f"{times['reference'] / times[fused]:.1f}"
    row = [f"{len(batch)} sentences of 3 to 40 words", *map(_ms, times.values()), ratio]
    yield table(["training step", f"{fused}, ms", "reference, ms", "ratio"], [row])

    header = ["parsing: words x sentences", f"{fused}, ms", "reference, ms", "ratio"]
    header += [f"spans only: {fused}, ms", "torch-struct, ms", "ratio"]
    yield table(header, [_parsing_row(n, device, fused) for n in lengths])


def _parsing_row(n: int, device: str, fused: str) -> list[str]:
    batch = [n] * SENTENCES.get(n, 1)
    pairs = torch.randn(len(batch), n, n, BITS, device=device)
    spans = torch.randn(len(batch), n + 1, n + 1, device=device)
    jobs: dict[str, Callable[[], object]] = {
        "fused": partial(_parse, batch, fused, pairs=pairs),
        "reference": partial(_parse, batch, "reference", pairs=pairs),
        "spans": partial(_parse, batch, fused, spans=spans),
    }
    if find_spec("torch_struct") and n <= STRUCT_LIMIT:
        jobs["struct"] = partial(_torch_struct, spans)
    if n <= 40:
        race(jobs, 1)
    times = race(jobs, 7 if n <= 40 else 3 if n <= 200 else 1)
    row = [f"{n} x {len(batch)}", _ms(times["fused"]), _ms(times["reference"])]
    row += [f"{times['reference'] / times['fused']:.1f}", _ms(times["spans"])]
    if "struct" not in times:
        return [*row, "not run", ""]
    return [*row, _ms(times["struct"]), f"{times['struct'] / times['spans']:.1f}"]


def _mixed_lengths() -> list[int]:
    """A training batch: sentences until they hold 1,024 nodes."""
    rng, lengths = random.Random(0), [40]
    while sum(2 * n - 1 for n in lengths) < 1024:
        lengths.append(rng.randint(3, 40))
    return lengths


def _train(lengths: list[int], pairs: Tensor, backend: str) -> None:
    """One view of a step: the best tree, its bit marginals, and their gradient."""
    chart = Chart(lengths, pairs=pairs.detach().requires_grad_(), backend=backend)
    on, _ = chart.bit_marginals(chart.best())
    on.sum().backward()


def _parse(
    lengths: list[int], backend: str, pairs: Tensor | None = None, spans: Tensor | None = None
) -> object:
    with torch.inference_mode():
        chart = Chart(lengths, pairs=pairs, spans=spans, backend=backend)
        return chart.best(), chart.span_marginals


def _torch_struct(spans: Tensor) -> object:
    from torch_struct import TreeCRF

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # It declares no argument constraints.
        trees = TreeCRF(spans[:, :-1, 1:, None].clone())
        return trees.argmax, trees.marginals


def _ms(seconds: float) -> str:
    return f"{1000 * seconds:,.1f}"


if __name__ == "__main__":
    on_gpu = torch.cuda.is_available()
    print(torch.cuda.get_device_name() if on_gpu else f"{torch.get_num_threads()} threads")
    for part in report("cuda" if on_gpu else "cpu"):
        print(part, flush=True)
