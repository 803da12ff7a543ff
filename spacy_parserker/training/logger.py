"""The training log. The loss falls for bad trees too, so it also shows signs of collapse."""

import sys
from collections.abc import Callable
from statistics import fmean
from typing import IO, Any

from spacy.language import Language
from spacy.util import registry

from .learner import Health, Learner

HEADER = f"{'step':>7}{'loss':>9}{'codes':>7}{'right-branching':>17}{'dev F1':>8}{'seconds':>9}"


@registry.loggers("spacy-parserker.Logger.v1")
def make_logger() -> Callable:
    def setup(nlp: Language, stdout: IO = sys.stdout, stderr: IO = sys.stderr) -> tuple:
        learner, recent = find_learner(nlp), []
        print(HEADER, file=stdout)

        def log_step(info: dict[str, Any] | None) -> None:
            recent.append(learner.health)
            if info is not None:
                mean = Health(*map(fmean, zip(*recent, strict=True)))  # type: ignore[arg-type]
                recent.clear()
                print(_row(learner.step - 1, mean, info), file=stdout, flush=True)
                # While a prior is on, one-sided trees are what it asks for.
                settled = learner.step > getattr(learner.objective, "prior_steps", 0) + 1
                if settled and (warning := collapse_warning(mean)):
                    print(warning, file=stderr, flush=True)

        return log_step, lambda: None

    return setup


def find_learner(nlp: Language) -> Learner:
    return next(pipe.learner for _, pipe in nlp.pipeline if getattr(pipe, "learner", None))  # type: ignore[attr-defined]


def collapse_warning(health: Health) -> str | None:
    if max(health.right_branching, health.left_branching) > 0.95:
        sign = "nearly every node branches to the same side"
    elif health.codes < 3:
        sign = "nearly every node has the same code"
    else:
        return None
    return f"Warning: training has collapsed: {sign}. Try another seed or a lower learning rate."


def _row(step: int, health: Health, info: dict[str, Any]) -> str:
    f1 = info["other_scores"].get("spans_constituents_f")
    dev = "-" if f1 is None else f"{100 * f1:.1f}"
    shape = f"{health.codes:>7.0f}{health.right_branching:>17.0%}"
    return f"{step:>7}{health.loss:>9.3f}{shape}{dev:>8}{info['seconds']:>9}"
