"""One step of training: a batch's gradient, and the update of the weights."""

import warnings
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from ..chart import Nodes
from ..encoders.encoder import Encoder
from ..errors import ParserkerError, ParserkerWarning
from ..model.network import Network
from ..model.parser import ParserModel
from .objectives import Lesson, Objective
from .views import Views

MAX_WORDS = 200  # Training holds a number for each of a sentence's n^3 / 6 possible nodes.
SAMPLE = 500  # Sentences from which the vectors' mean and deviation are taken.


class Adam(NamedTuple):
    """AdamW's settings. The gradient's norm is clipped for each group of weights as a whole."""

    betas: tuple[float, float] = (0.9, 0.999)
    eps: float = 1e-8
    weight_decay: float = 0.01
    clip: float = 1.0


class Optimiser(torch.optim.AdamW):
    """AdamW over groups of parameters. Each group's ``factor`` multiplies the learning rate."""

    def __init__(self, *groups: tuple[Mapping[str, Tensor], float]) -> None:
        own = [{"params": [*named.values()], "factor": x} for named, x in groups if named]
        super().__init__(own, fused=True)

    def update(self, rate: float, adam: Adam) -> None:
        """Move the weights against their gradient, and clear that."""
        for group in self.param_groups:
            group.update(adam._asdict(), lr=rate * group["factor"])
            if adam.clip:
                torch.nn.utils.clip_grad_norm_(group["params"], adam.clip)
        self.step()
        self.zero_grad()


class Health(NamedTuple):
    """One batch's signs of collapse. Shares count the nodes of three or more words."""

    loss: float
    codes: float
    right_branching: float
    left_branching: float


class Trainer:
    """Trains a model's network, and whatever layers of its encoder are unfrozen.

    rate_factor: the encoder's learning rate, over the network's.
    step: how many updates there have been.
    """

    def __init__(
        self, model: ParserModel, objective: Objective, views: Views, rate_factor: float = 1.0
    ) -> None:
        self.model, self.objective, self.views, self.step = model, objective, views, 0
        own, tuned = dict(model.network.named_parameters()), model.encoder.trainable_parameters()
        self.parameters: dict[str, Tensor] = {**own, **tuned}
        groups: dict[float, dict[str, Tensor]] = {}
        for name, parameter in own.items():
            head = model.network.named_heads.get(name.split(".")[1])
            groups.setdefault(head.rate_factor if head else 1.0, {})[name] = parameter
        self.optimiser = Optimiser(*((x, y) for y, x in groups.items()), (tuned, rate_factor))

    def backpropagate(self, lessons: Sequence[Lesson], drop: float) -> Health:
        """Add a batch's gradient to that of the weights."""
        tokens = [lesson.sentence.tokens for lesson in lessons]
        return self.learn_from(lessons, self.views.draw(self.model.encoder, tokens), drop)

    def learn_from(self, lessons: Sequence[Lesson], drawn: list[Tensor], drop: float) -> Health:
        """The same, given the encoder's vectors for each view."""
        sentences, network = [lesson.sentence for lesson in lessons], self.model.network
        views = [network.shared(sentences, encoded, drop) for encoded in drawn]
        loss, trees, codes = self.objective.measure(network, views, lessons, self.step)
        loss.backward()
        return _measure_health(loss.item(), trees, codes)

    def update(self, rate: float, adam: Adam) -> None:
        self.optimiser.update(rate, adam)
        self.step += 1
        self._note_new_weights()

    def copy_weights(self) -> dict[str, Tensor]:
        """All that training changes in the model."""
        weights = {name: x.detach().to("cpu", copy=True) for name, x in self.parameters.items()}
        book = self.model.network.book
        return weights | ({"met": book.met.clone()} if book else {})

    def set_weights(self, weights: Mapping[str, Tensor]) -> None:
        for name, parameter in self.parameters.items():
            parameter.detach().copy_(weights[name])
        if book := self.model.network.book:
            book.set_extra_state(weights["met"])
        self._note_new_weights()

    def copy_moments(self) -> dict[str, Tensor]:
        """All that the optimiser remembers."""
        state = self.optimiser.state_dict()["state"]
        return {f"{number} {key}": x for number, own in state.items() for key, x in own.items()}

    def set_moments(self, moments: Mapping[str, Tensor]) -> None:
        state: dict[int, dict[str, Tensor]] = {}
        for name, x in moments.items():
            number, key = name.split()
            state.setdefault(int(number), {})[key] = x
        self.optimiser.load_state_dict(self.optimiser.state_dict() | {"state": state})

    def _note_new_weights(self) -> None:
        if not self.model.encoder.is_frozen:
            self.model.encoder.note_update()


def keep_trainable(lessons: Sequence[Lesson]) -> list[Lesson]:
    """The lessons that have a word and are not too long. A warning counts the long ones."""
    if long := [x for x in lessons if len(x.sentence.words) > MAX_WORDS]:
        where = f", as at {long[0].tree.origin}" if long[0].tree and long[0].tree.origin else ""
        message = (
            f"Skipping {len(long)} of the sentences, for having over {MAX_WORDS} words{where}."
        )
        warnings.warn(message, ParserkerWarning, stacklevel=1)
    return [x for x in lessons if 0 < len(x.sentence.words) <= MAX_WORDS]


def make_network(
    encoder: Encoder, views: Views, lessons: Sequence[Lesson], bits: int, order: int, **shared: int
) -> Network:
    """A new network, with its input standardised by a sample of the lessons."""
    sentences = [lesson.sentence for lesson in lessons[:: max(len(lessons) // SAMPLE, 1)]]
    if not sentences:
        raise ParserkerError("The training text has no words. Give a corpus of plain text.")
    network = Network({"hash": {"bits": bits, "order": order}}, width=encoder.width, **shared)
    encoded = views.read_clean(encoder, [sentence.tokens for sentence in sentences])
    network.shared.standardise_by(sentences, torch.cat(encoded))
    return network.to(encoder.device)


def _measure_health(loss: float, trees: Nodes, codes: Tensor) -> Health:
    wide = trees.end - trees.start > 2
    count = max(int(wide.sum()), 1)
    right = int((wide & (trees.split == trees.start + 1)).sum())
    left = int((wide & (trees.split == trees.end - 1)).sum())
    return Health(loss, len(codes.unique()), right / count, left / count)
