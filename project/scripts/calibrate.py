"""Calibrate an exported labelled model's probabilities, on trees that it has not trained on."""

from collections.abc import Sequence
from pathlib import Path

from spacy_parserker.errors import check_setting
from spacy_parserker.learning.calibrating import calibrate_model
from spacy_parserker.model.catalogue import find_folder
from spacy_parserker.model.parser import ParserModel
from spacy_parserker.running import run_function
from spacy_parserker.treebanks.penn import read_treebank
from spacy_parserker.trees.tree import Tree

from .assets import choose_treebank


def calibrate(folder: Path, treebank: str = "", encoding: str = "utf-8") -> None:
    check_setting("treebank", treebank, bool(treebank), "held-out trees, with --vars.treebank")
    trees = read_treebank([choose_treebank(treebank)], encoding=encoding)
    add_calibration(find_folder(str(folder.resolve())), trees)
    print(f"The probabilities of {folder} are calibrated.")


def add_calibration(folder: Path, trees: Sequence[Tree], half: bool = False) -> None:
    """Fit a calibration, and write the model again with it."""
    model = ParserModel.load(folder)
    model.precision = "fastest"
    calibrate_model(model, trees)
    model.export(folder, half)


if __name__ == "__main__":
    run_function(calibrate)
