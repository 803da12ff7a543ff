"""The training log. The loss falls for bad trees too, so it also shows signs of collapse."""

import sys
import time
from statistics import fmean
from typing import IO, Any

from spacy.language import Language
from spacy.util import resolve_dot_names

from .component import TrainableParserker
from .learner import Health, Learner

HEADER = f"{'step':>7}{'loss':>9}{'codes':>7}{'right-branching':>17}{'dev F1':>8}{'seconds':>9}"


def start_log(nlp: Language, stdout: IO = sys.stdout, stderr: IO = sys.stderr) -> tuple:
    """Print the header. Gives what spaCy calls after each step, and at the end."""
    learner = find_learner(nlp)
    recent: list[Any] = []  # The health of each step since the last row.
    began, handled = time.monotonic(), sys.exception()
    print(HEADER, file=stdout)

    def print_row(scores: dict[str, Any]) -> None:
        mean = Health(*map(fmean, zip(*recent, strict=True)))  # type: ignore[arg-type]
        recent.clear()
        row = _format_row(learner.step - 1, mean, scores, time.monotonic() - began)
        print(row, file=stdout, flush=True)
        # While a prior is on, one-sided trees are what it asks for.
        settled = learner.step > learner.objective.prior_steps + 1
        if settled and (warning := collapse_warning(mean)):
            print(warning, file=stderr, flush=True)

    def log_step(info: dict[str, Any] | None) -> None:
        recent.append(learner.health)
        if info is not None:
            print_row(info["other_scores"])

    def log_last_step() -> None:
        """Log the steps since the last row, unless spaCy calls this after an error."""
        if recent and sys.exception() is handled:
            config = nlp.config.interpolate()
            [dev] = resolve_dot_names(config, [config["training"]["dev_corpus"]])
            print_row(nlp.evaluate(dev(nlp)))

    return log_step, log_last_step


def find_learner(nlp: Language) -> Learner:
    return next(pipe.learner for _, pipe in nlp.pipeline if isinstance(pipe, TrainableParserker))


def collapse_warning(health: Health) -> str | None:
    if max(health.right_branching, health.left_branching) > 0.95:
        sign = "nearly every node branches to the same side"
    elif health.codes < 3:
        sign = "nearly every node has the same code"
    else:
        return None
    return f"Warning: training has collapsed: {sign}. Try another seed or a lower learning rate."


def _format_row(step: int, health: Health, scores: dict[str, Any], seconds: float) -> str:
    f1 = scores.get("spans_constituents_f")
    dev = "-" if f1 is None else f"{100 * f1:.1f}"
    shape = f"{health.codes:>7.0f}{health.right_branching:>17.0%}"
    return f"{step:>7}{health.loss:>9.3f}{shape}{dev:>8}{seconds:>9.0f}"
