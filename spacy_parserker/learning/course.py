"""A labelled model's course on a treebank: what it learns from, for how long, and how it did."""

import random
import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from pathlib import Path

from ..errors import ParserkerError, ParserkerWarning
from ..model.parser import ParserModel
from ..trees.tree import Tree
from .adapting import fill_in, fill_in_arcs, read_rehearsal
from .calibrating import TooFewPhrases, calibrate_model
from .judging import judge_arcs, judge_model
from .loop import Progress, Schedule, count_nodes, fit, warm_up
from .objectives import Lesson
from .trainer import Trainer, keep_trainable
from .views import Views

FEWEST_TREES = 20  # With fewer, none is held out.
HELD_OUT = 10  # One tree in so many, but no fewer and no more than these:
LEAST_HELD, MOST_HELD = 5, 400
NODES = 500  # In a batch.
REHEARSED = 0.3  # The share of a batch that is rehearsal. It is less for a large treebank.


@dataclass
class Course:
    """What a model learns from a treebank, and how it is judged.

    rehearsal: the model's own trees, if the treebank follows its convention.
    is_adapted: whether the model came with an adviser.
    before, after: labelled F1 on the held-out trees, from 0 to 1. None if it was not measured.
    las: the same two for the arcs.
    has_arcs: whether the treebank has arcs of its own.
    """

    lessons: list[Lesson]
    held_out: list[Tree]
    rehearsal: list[Lesson] = field(default_factory=list)
    is_adapted: bool = False
    before: float | None = None
    after: float | None = None
    las: tuple[float | None, float | None] = None, None
    has_arcs: bool = False

    @staticmethod
    def divide(trees: Sequence[Tree], dev: Sequence[Tree], seed: int) -> "Course":
        """Hold some trees out, unless there are ``dev`` ones. No copy of those is learnt from."""
        if (
            len({tree.tags[i] for tree in trees for i in tree.words}) == 1
            and len(trees[0].words) > 1
        ):
            # One tag for every word, such as XX, only holds the place of a tag.
            trees = [replace(tree, tags=("",) * len(tree.tags)) for tree in trees]
        lessons = keep_trainable([*map(Lesson.from_tree, trees)])
        distinct = [*{x.tree.tokens: x.tree for x in lessons if x.tree}.values()]
        if not dev and len(distinct) >= FEWEST_TREES:
            count = min(max(len(distinct) // HELD_OUT, LEAST_HELD), MOST_HELD)
            dev = random.Random(seed).sample(distinct, count)
        held = {tree.tokens for tree in dev}
        if not (lessons := [x for x in lessons if tuple(x.sentence.tokens) not in held]):
            raise ParserkerError("No tree is left to learn from. Give trees that are not held out.")
        print(f"Learning from {len(lessons)} trees, with {len(dev)} held out.")
        if not dev:
            print(
                f"Too few trees to hold any out, so there is no score. Give {FEWEST_TREES} or more."
            )
        return Course(lessons, [*dev])

    @property
    def trees(self) -> list[Tree]:
        return [lesson.tree for lesson in self.lessons if lesson.tree]

    def begin(self, model: ParserModel, views: Views, lang: str) -> None:
        """Score the model as it comes, and note what it knows, before training changes it."""
        book, self.is_adapted = model.network.book, "adviser" in model.network.heads
        warn_of_slips(self.trees + self.held_out, model.network.categories)
        if book and self.held_out:
            self.before = judge_model(model, views, self.held_out)
        self.has_arcs = any(tree.arcs for tree in self.trees)
        self.las = judge_arcs(model, views, self.held_out), None
        if "arcs" in model.network.heads:
            self.lessons = fill_in_arcs(model, views, self.lessons)
        if book and book.shares_convention(self.trees):
            print("The trees follow the model's convention, so it keeps all that it knows.")
            self.lessons = fill_in(model, views, self.lessons)
            self.rehearsal = read_rehearsal(model, lang)
        elif book:
            print("The trees have other labels, which replace its categories, tags and functions.")

    def teaches_arcs(self, model: ParserModel) -> bool:
        """Over a frozen encoder, a treebank with no arcs leaves the model's just as they are."""
        return self.has_arcs or not model.encoder.is_frozen

    def plan(self, steps: int | None, seed: int) -> Schedule:
        """A schedule that suits the number of trees. New labels take longer, and a higher rate."""
        batches = sum(map(count_nodes, self.lessons)) / NODES
        if self.rehearsal:
            suited, rate, drop = min(max(8 * batches / (1 - REHEARSED), 60), 2000), 0.0005, 0.0
        else:
            suited, rate = min(max(12 * batches, 300), 2000), 0.003
            drop = 0.1 if 12 * batches > 2000 else 0.3
        steps = round(suited) if steps is None else steps
        rate *= min(steps / 60, 1) if self.rehearsal and steps > 0 else 1  # No time to recover.
        rates = [*islice(warm_up(rate, steps), steps)]
        return Schedule(rates, NODES, drop, seed, every=min(max(steps // 6, 1), 200))

    def run(
        self,
        trainer: Trainer,
        schedule: Schedule,
        checkpoint: Path,
        report: Callable[[Progress], object],
    ) -> None:
        """Train, end with the weights that scored best, and calibrate them."""
        model, held_out = trainer.model, self.held_out
        if self.rehearsal and (book := model.network.book):
            book.spared = book.spared if self.is_adapted else [*range(1, len(book.labels))]
            book.spare_rare_labels([x.sentence for x in self.lessons], self.trees)
        judge = partial(judge_model, model, trainer.views, held_out) if held_out else None
        for step in fit(trainer, self._mix(), replace(schedule, keep_best=True), checkpoint, judge):
            report(step)
        self.after = judge() if judge else None
        self.las = self.las[0], judge_arcs(model, trainer.views, held_out)
        try:
            calibrate_model(model, held_out)
        except TooFewPhrases:
            kept = "keep their calibration" if self.rehearsal else "are not calibrated"
            print(f"Too few phrases are held out to fit the probabilities, so they {kept}.")
        if self.after is not None:
            print(self.describe_scores())

    def describe_scores(self) -> str:
        if self.after is None:
            return "No trees were held out, so it has no score."
        scores = f"Labelled F1 on the held-out trees: {_compare(self.before, self.after)}"
        if self.las[1] is not None:
            scores += f" LAS: {_compare(self.las[0], self.las[1])}"
        if self.before is not None and self.after <= self.before:
            return f"{scores} It got no better: give more trees, or keep the earlier model."
        return scores

    def _mix(self) -> list[Lesson]:
        """The lessons and the rehearsal, with the smaller repeated until each has its share."""
        if not self.rehearsal:
            return self.lessons
        new, old = (sum(map(count_nodes, each)) for each in (self.lessons, self.rehearsal))
        times = new / old * REHEARSED / (1 - REHEARSED)
        if times < 1:
            return self.lessons * round(1 / times) + self.rehearsal
        return self.lessons + self.rehearsal * round(times**0.5)


def _compare(before: float | None, after: float) -> str:
    earlier = "" if before is None else f"{100 * before:.1f} before, and "
    return f"{earlier}{100 * after:.1f} after."


def warn_of_slips(trees: Sequence[Tree], known: Sequence[str]) -> None:
    """Warn of each new category that occurs once, and is one slip of the hand from another."""
    counts = Counter(phrase.label for tree in trees for phrase in tree.phrases)
    usual = [*dict.fromkeys([*(x for x, n in counts.most_common() if n > 1), *known])]
    for tree in trees:
        for label in (x.label for x in tree.phrases if x.label not in usual):
            from nltk import edit_distance  # It is slow to import.

            same = (x for x in usual if sorted(x.upper()) == sorted(label.upper()))
            near = (x for x in usual if edit_distance(x, label) == 1 and len(label) > 1)
            if meant := next(same, None) or next(near, None):
                message = f"{tree.origin}: the category {label} occurs only here. Is it {meant}?"
                warnings.warn(message, ParserkerWarning, stacklevel=1)
