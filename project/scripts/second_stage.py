"""The second stage of a shipped labelled model, which gives it a labeller and arcs."""

import random
import time
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from statistics import fmean
from typing import cast

import torch
from thinc.api import get_torch_default_device, require_gpu
from torch import Tensor

from spacy_parserker.learning.judging import parse_gold
from spacy_parserker.learning.loop import Schedule, count_nodes, fit, name_run, warm_up
from spacy_parserker.learning.objectives import Lesson, Objective, add_labeller
from spacy_parserker.learning.trainer import Adam, Health, Trainer
from spacy_parserker.learning.views import Views
from spacy_parserker.model.heads.arcs import ArcHead
from spacy_parserker.model.heads.functions import FunctionHead, list_names
from spacy_parserker.model.network import Network
from spacy_parserker.model.parser import ParserModel
from spacy_parserker.trees.tree import Tree

from .languages.measure import score_arcs, score_labels
from .variables import Variables

FOLDER = Path("training/second-stage")
ROWS = 8  # Of the log.


class SecondStage:
    """Runs of training for one model. A rerun goes on from their checkpoints.

    steps: with this variable, each run is cut to so many.
    """

    def __init__(self, name: str, model: ParserModel, given: Variables) -> None:
        if given.gpu >= 0:
            require_gpu(given.gpu)
        self.name, self.model = name, model.to(get_torch_default_device())
        self.seed, self.steps = given.seed, given.steps
        self.views = Views(given.cache or None, 0.0, "fastest")
        torch.manual_seed(given.seed)

    def tune(self, frozen_layers: int, rank: int | None) -> None:
        """Let the encoder train, with no dropout: it reads each sentence only a few times."""
        encoder = self.model.encoder
        encoder.unfreeze_above(frozen_layers, rank)
        encoder.engine.config.update(hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0)

    def run(
        self,
        trainer: Trainer,
        lessons: Sequence[Lesson],
        epochs: float,
        schedule: Schedule,
        dev: Sequence[Tree],
    ) -> None:
        """``schedule`` has only the highest rate. The log scores ``dev``, which chooses nothing."""
        steps = self.steps or round(epochs * sum(map(count_nodes, lessons)) / schedule.nodes)
        rates = [*islice(warm_up(schedule.rates[0], steps, 0.05), steps)]
        every, adam = max(steps // ROWS, 1), Adam(betas=(0.9, 0.98))
        schedule = replace(schedule, rates=rates, seed=self.seed, every=every, adam=adam)
        checkpoint = FOLDER / name_run(lessons, self.model, repr(schedule), *trainer.parameters)
        print(f"{self.name}: {steps} steps on {len(lessons)} trees.", flush=True)
        began, losses = time.monotonic(), []
        for step in fit(trainer, lessons, schedule, checkpoint):
            losses.append(step.health.loss)
            if step.is_due or step.step == 20:
                row = (
                    f"step {step.step}, {time.monotonic() - began:.0f} s, loss {fmean(losses):.3f}"
                )
                print(row, self.describe(dev) if step.is_due else "", flush=True)
                losses.clear()

    def describe(self, gold: Sequence[Tree]) -> str:
        found = parse_gold(self.model, self.views, gold)
        pairs = [pair for pair in zip(gold, found, strict=True) if pair[0].phrases]
        scores = {"F1": score_labels(*zip(*pairs, strict=True)).overall["f"]} if pairs else {}
        scores |= score_arcs(gold, found)
        return ", ".join(f"{name} {100 * share:.1f}" for name, share in scores.items())


def relearn_labels(network: Network, lessons: Sequence[Lesson], width: int) -> None:
    """Give a network just the labels and function tags of some trees, and a new labeller."""
    trees, earlier = [x.tree for x in lessons if x.tree], network.named_heads.get("functions")
    assert network.book
    network.book.expect([lesson.sentence for lesson in lessons], trees, keep=False)
    if "labeller" in network.heads:
        del network.heads["labeller"]
    add_labeller(network, width=width)
    network.add_head("grammar").learn([lesson.sentence for lesson in lessons], trees)
    functions = network.add_head("functions", names=sorted(list_names(trees)))
    if isinstance(earlier, FunctionHead):
        functions.take_over(earlier)


class Replaying(Trainer):
    """After each step, the heads alone take some more, on vectors kept from earlier steps.

    Those cost a fifth as much, and a new head needs more steps than the encoder does. The vectors
    are in no checkpoint, so a run that was stopped ends a little otherwise.
    """

    def __init__(
        self, model: ParserModel, objective: Objective, views: Views, rate_factor: float, times: int
    ) -> None:
        super().__init__(model, objective, views, rate_factor)
        self.times, self.drop, self.rng = times, 0.0, random.Random(0)
        self.kept: list[tuple[Lesson, Tensor]] = []
        self.batch = 0

    def backpropagate(self, lessons: Sequence[Lesson], drop: float) -> Health:
        tokens = [lesson.sentence.tokens for lesson in lessons]
        [encoded] = self.views.draw(self.model.encoder, tokens)
        own = encoded.detach().half().split([*map(len, tokens)])
        self.kept += zip(lessons, own, strict=True)
        self.batch, self.drop = len(lessons), drop
        return self.learn_from(lessons, [encoded], drop)

    def update(self, rate: float, adam: Adam) -> None:
        super().update(rate, adam)
        recent = range(len(self.kept) // 3, len(self.kept))
        for _ in range(self.times if len(recent) > 50 * self.batch else 0):
            lessons, own = zip(
                *(self.kept[i] for i in self.rng.sample(recent, self.batch)), strict=True
            )
            self.learn_from(lessons, [torch.cat(own).float()], self.drop)
            self.optimiser.update(rate, adam)


class ArcTrainer(Trainer):
    """Trains the arcs alone, and so fills no chart."""

    def learn_from(self, lessons: Sequence[Lesson], drawn: list[Tensor], drop: float) -> Health:
        network = self.model.network
        tokens = network.shared.read_tokens([x.sentence for x in lessons], drawn[0], drop)
        head = cast(ArcHead, network.heads["arcs"])
        loss = head.measure(tokens, [x.tree.arcs for x in lessons if x.tree and x.tree.arcs])
        (loss / len(tokens)).backward()
        return Health(loss.item() / len(tokens), 0, 0, 0)
