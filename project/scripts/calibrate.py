"""Calibrate an exported labelled model's probabilities, on trees that it has not trained on."""

from collections.abc import Sequence
from pathlib import Path

from spacy_parserker.errors import check_setting
from spacy_parserker.files import write_files
from spacy_parserker.model.catalogue import find_folder
from spacy_parserker.model.parser import ParserModel
from spacy_parserker.model.weights import FILES, FORMAT, SETTINGS
from spacy_parserker.running import run_function
from spacy_parserker.training.calibrating import fit_calibration
from spacy_parserker.treebanks.penn import read_treebank
from spacy_parserker.trees.tree import Tree
from spacy_parserker.weight_files import add_settings, read_files, read_settings

from .assets import choose_treebank


def calibrate(folder: Path, treebank: str = "", encoding: str = "utf-8") -> None:
    check_setting("treebank", treebank, bool(treebank), "held-out trees, with --vars.treebank")
    trees = read_treebank([choose_treebank(treebank)], encoding=encoding)
    add_calibration(find_folder(str(folder.resolve())), trees)
    print(f"The probabilities of {folder} are calibrated.")


def add_calibration(folder: Path, trees: Sequence[Tree]) -> None:
    """Fit a calibration, and write it into the model's settings. No other file changes."""
    model, files = ParserModel.load(folder), read_files(folder, FILES)
    model.precision = "fastest"
    settings = read_settings(files, SETTINGS, FORMAT, folder)
    settings |= {"format": FORMAT, "calibration": fit_calibration(model, trees)._asdict()}
    del files[SETTINGS]
    write_files(folder, {SETTINGS: add_settings(SETTINGS, settings, files)[SETTINGS]})


if __name__ == "__main__":
    run_function(calibrate)
