"""What each step gets: a batch and a learning rate. Both can start from a later step."""

from collections.abc import Callable, Iterable, Iterator
from itertools import count, repeat

from spacy.training import Example
from spacy.util import registry

from ..doc.sentences import split_sentences
from ..errors import check_setting


@registry.batchers("spacy-parserker.NodeBatcher.v1")
def make_batcher(
    nodes: int = 1024, start: int = 0
) -> Callable[[Iterable[Example]], Iterable[list[Example]]]:
    """A batcher that gathers examples up to ``nodes`` nodes: 2n - 1 for n words."""
    check_setting("nodes", nodes, nodes >= 1, "1 or more")
    steps = count()

    def batcher(examples: Iterable[Example]) -> Iterable[list[Example]]:
        return (batch for batch in _batches(examples, nodes) if next(steps) >= start)

    return batcher


@registry.schedules("spacy-parserker.WarmupLinear.v1")
def make_schedule(
    rate: float, steps: int | str, warmup: float = 0.2, start: int | str = 0
) -> Iterable[float]:
    """A rate that rises to ``rate`` over the share ``warmup`` of the steps, then falls to 0."""
    check_setting("rate", rate, rate > 0, "a number above 0")
    if isinstance(steps, str) or isinstance(start, str):
        # `spacy debug data` makes an optimiser with the config's variables not filled in.
        check_setting("steps", steps, "${" in f"{steps}{start}", "a whole number, as start must be")
        return repeat(rate)
    check_setting("steps", steps, steps >= 1, "1 or more")
    check_setting("warmup", warmup, 0 < warmup < 1, "a share between 0 and 1")
    shares = ((step + 0.5) / steps for step in count(start))
    return (rate * max(min(share / warmup, (1 - share) / (1 - warmup)), 0.0) for share in shares)


def _batches(examples: Iterable[Example], nodes: int) -> Iterator[list[Example]]:
    """The batches of an epoch. A last, small one is too few to contrast, unless it is all."""
    batch, size, filled = [], 0, False
    for example in examples:
        batch.append(example)
        size += sum(2 * len(s.words) - 1 for s in split_sentences(example.predicted) if s.words)
        if size >= nodes:
            yield batch
            batch, size, filled = [], 0, True
    if batch and not filled:
        yield batch
