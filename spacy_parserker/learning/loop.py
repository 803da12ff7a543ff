"""The training loop. A run that is stopped goes on from its checkpoint to the very same model."""

import math
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple, TypeVar

import safetensors.torch
import torch
from torch import Tensor

from ..errors import ParserkerError, check_setting, first_line
from ..files import write_files
from ..model.parser import ParserModel
from ..weight_files import digest
from .objectives import Lesson
from .trainer import Adam, Health, Trainer

T = TypeVar("T")


@dataclass(frozen=True)
class Schedule:
    """How a run goes.

    rates: the learning rate of each step.
    nodes: about how many a batch has. A sentence of n words has 2n - 1.
    every: after this many steps the model is scored and a checkpoint is saved.
    keep_best: end with the weights that scored best, and not with the last.
    """

    rates: Sequence[float]
    nodes: int = 1024
    dropout: float = 0.1
    seed: int = 0
    every: int = 100
    keep_best: bool = False
    adam: Adam = Adam()

    def __post_init__(self) -> None:
        for name, value in ("steps", len(self.rates)), ("nodes", self.nodes), ("every", self.every):
            check_setting(name, value, value >= 1, "1 or more")
        check_setting("dropout", self.dropout, 0 <= self.dropout < 1, "at least 0 and less than 1")


class Progress(NamedTuple):
    """The end of a step. ``is_due`` marks those that are scored, if there is a judge."""

    step: int
    health: Health
    is_due: bool
    score: float | None


def fit(
    trainer: Trainer,
    lessons: Sequence[Lesson],
    schedule: Schedule,
    checkpoint: Path | None = None,
    judge: Callable[[], float] | None = None,
) -> Iterator[Progress]:
    """Train, and yield after each step. ``judge`` scores the model as it is."""
    best_score, best = -math.inf, dict[str, Tensor]()
    if checkpoint and checkpoint.exists():
        best_score, best = _restore(trainer, checkpoint)
        print(f"Resuming from step {trainer.step}.", flush=True)
    steps = len(schedule.rates)
    for batch in islice(_draw_batches(lessons, schedule), trainer.step, steps):
        # Dropout and masks then depend on the step, and not on how it was reached.
        torch.manual_seed(schedule.seed * 1_000_003 + trainer.step)
        health = trainer.backpropagate(batch, schedule.dropout)
        trainer.update(schedule.rates[trainer.step], schedule.adam)
        is_due = trainer.step % schedule.every == 0 or trainer.step == steps
        score = judge() if judge and is_due else None
        if schedule.keep_best and score is not None and score >= best_score:
            best_score, best = score, trainer.copy_weights()
        if checkpoint and is_due:
            _save(trainer, best_score, best, checkpoint)
        yield Progress(trainer.step, health, is_due, score)
    if best:
        trainer.set_weights(best)


def unfinished(output: Path) -> Path:
    """The folder beside an output that holds the checkpoints of its unfinished runs."""
    return output.resolve().with_name(f"{output.resolve().name}.unfinished")


def name_run(lessons: Sequence[Lesson], model: ParserModel, *settings: object) -> str:
    """The name of a checkpoint. A run with other lessons, start or settings has another."""
    trees = [(x.sentence.tokens, x.tree and (x.tree.tags, x.tree.phrases)) for x in lessons]
    return f"{digest([trees, model.fingerprint, settings]).hex()[:12]}.safetensors"


def warm_up(rate: float, steps: int, share: float = 0.2) -> Iterator[float]:
    """Rates that rise to ``rate`` over a share of the steps, fall to 0, and then stay there."""
    check_setting("rate", rate, rate > 0, "a number above 0")
    check_setting("steps", steps, steps >= 1, "1 or more")
    check_setting("warmup", share, 0 < share < 1, "a share between 0 and 1")
    places = ((step + 0.5) / steps for step in count())
    return (rate * max(min(at / share, (1 - at) / (1 - share)), 0.0) for at in places)


def batch_by_nodes(items: Iterable[T], size: Callable[[T], int], nodes: int) -> Iterator[list[T]]:
    """The batches of an epoch. A last, small one is too few to contrast, unless it is all."""
    batch, total, filled = [], 0, False
    for item in items:
        batch.append(item)
        total += size(item)
        if total >= nodes:
            yield batch
            batch, total, filled = [], 0, True
    if batch and not filled:
        yield batch


def count_nodes(lesson: Lesson) -> int:
    return 2 * len(lesson.sentence.words) - 1


def _draw_batches(lessons: Sequence[Lesson], schedule: Schedule) -> Iterator[list[Lesson]]:
    rng = random.Random(schedule.seed)
    while lessons:
        yield from batch_by_nodes(rng.sample(lessons, len(lessons)), count_nodes, schedule.nodes)


def _save(trainer: Trainer, best_score: float, best: dict[str, Tensor], path: Path) -> None:
    parts = {"weights": trainer.copy_weights(), "moments": trainer.copy_moments(), "best": best}
    tensors = {f"{part}/{name}": x for part, own in parts.items() for name, x in own.items()}
    about = {"step": trainer.step, "score": best_score, "base": _name_base(trainer)}
    data = safetensors.torch.save(tensors, {key: str(value) for key, value in about.items()})
    write_files(path.parent, {path.name: data})


def _restore(trainer: Trainer, path: Path) -> tuple[float, dict[str, Tensor]]:
    """Put a trainer back as it was. Gives the best score so far, and its weights."""
    parts: dict[str, dict[str, Tensor]] = {"weights": {}, "moments": {}, "best": {}}
    try:
        with safetensors.safe_open(path, "pt") as file:
            about = file.metadata()
        if about["base"] != _name_base(trainer):
            raise ValueError("it is from another encoder")
        for key, x in safetensors.torch.load(path.read_bytes()).items():
            part, _, name = key.partition("/")
            parts[part][name] = x
        trainer.set_weights(parts["weights"])
        trainer.set_moments(parts["moments"])
        trainer.step = int(about["step"])
        return float(about["score"]), parts["best"]
    except (KeyError, TypeError, ValueError, RuntimeError, safetensors.SafetensorError) as error:
        raise ParserkerError(
            f"The checkpoint {path} is damaged or does not fit ({first_line(error)}). Delete that "
            "file, and the run will start again from its first step."
        ) from error


def _name_base(trainer: Trainer) -> str:
    return trainer.model.encoder.base.fingerprint
