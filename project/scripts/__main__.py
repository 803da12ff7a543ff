"""``python -m project.scripts COMMAND``: what each command of project.yml runs."""

import inspect
from collections.abc import Callable
from typing import Any

from spacy_parserker.running import run_function

from . import classic, commands, compare, experiments, rebuild
from .english import measure as english
from .languages import adapt, measure
from .variables import Variables

COMMANDS: dict[str, Callable[[Variables], None]] = {
    "train": commands.train,
    "teach": commands.teach,
    "distil": commands.distil,
    "train-labelled": commands.train_labelled,
    "train-classic": classic.train_classic,
    "evaluate": commands.evaluate,
    "convert": commands.convert,
    "export": commands.export,
    "calibrate": commands.calibrate,
    "package": commands.package,
    "compare": compare.compare,
    "experiments": experiments.experiments,
    "rebuild": rebuild.rebuild,
    "evaluate-english": english.measure,
    "languages": measure.measure,
    "icon": adapt.adapt,
}


def main(**values: Any) -> None:
    COMMANDS[values["command"]](Variables(**values))


# Typer makes an option of each parameter.
main.__signature__ = inspect.signature(Variables)  # type: ignore[attr-defined]
main.__annotations__ = Variables.__annotations__

if __name__ == "__main__":
    run_function(main)
