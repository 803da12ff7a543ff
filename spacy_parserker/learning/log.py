"""The training log. The loss falls for bad trees too, so it also shows signs of collapse."""

import sys
import time
from statistics import fmean
from typing import IO

from .loop import Progress
from .trainer import Health

HEADER = f"{'step':>7}{'loss':>9}{'codes':>7}{'right-branching':>17}{'dev F1':>8}{'seconds':>9}"


class Log:
    """A table with a row for each step that is due, of the means since the row before.

    prior_steps: for so long, one-sided trees are what a prior asks for, and are no collapse.
    """

    def __init__(self, prior_steps: float, out: IO | None = None, errors: IO | None = None) -> None:
        self.prior_steps, self.out, self.errors = prior_steps, out, errors or sys.stderr
        self.recent: list[Health] = []
        self.began = time.monotonic()
        print(HEADER, file=out)

    def __call__(self, progress: Progress) -> None:
        self.recent.append(progress.health)
        if progress.is_due:
            self.print_row(progress.step, progress.score)

    def print_row(self, step: int, score: float | None) -> None:
        mean, self.recent = Health(*map(fmean, zip(*self.recent, strict=True))), []
        dev = "-" if score is None else f"{100 * score:.1f}"
        row = f"{step:>7}{mean.loss:>9.3f}{mean.codes:>7.0f}{mean.right_branching:>17.0%}{dev:>8}"
        print(f"{row}{time.monotonic() - self.began:>9.0f}", file=self.out, flush=True)
        if step > self.prior_steps + 1 and (warning := collapse_warning(mean)):
            print(warning, file=self.errors, flush=True)


def collapse_warning(health: Health) -> str | None:
    if max(health.right_branching, health.left_branching) > 0.95:
        sign = "nearly every node branches to the same side"
    elif health.codes < 3:
        sign = "nearly every node has the same code"
    else:
        return None
    return f"Warning: training has collapsed: {sign}. Try another seed or a lower learning rate."
