"""The batches and the learning rates of ``learning``, as a config names them."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import islice, repeat

from spacy.training import Example
from spacy.util import registry

from ..errors import check_setting
from ..learning.loop import batch_by_nodes, count_nodes, warm_up
from .component import read_lessons


@registry.batchers("spacy-parserker.NodeBatcher.v1")
def make_batcher(nodes: int = 1024) -> Callable[[Iterable[Example]], Iterable[list[Example]]]:
    """A batcher that gathers examples up to ``nodes`` nodes: 2n - 1 for n words."""
    check_setting("nodes", nodes, nodes >= 1, "1 or more")
    return partial(batch_by_nodes, size=_count_nodes, nodes=nodes)


@registry.schedules("spacy-parserker.WarmupLinear.v1")
def make_schedule(
    rate: float, steps: int | str, warmup: float = 0.2, start: int | str = 0
) -> Iterable[float]:
    """The rates of ``warm_up``, from the step ``start`` on."""
    if isinstance(steps, str) or isinstance(start, str):
        # spaCy also makes optimisers with the config's variables not filled in.
        check_setting("steps", steps, "${" in f"{steps}{start}", "a whole number, as start must be")
        return repeat(rate)
    return islice(warm_up(rate, steps, warmup), start, None)


def _count_nodes(example: Example) -> int:
    return sum(map(count_nodes, read_lessons([example])))
