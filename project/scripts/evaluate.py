"""Score a trained pipeline."""

from spacy_parserker import cli
from spacy_parserker.running import run_function

from .assets import choose_treebank


def evaluate(model: str, treebank: str = "") -> None:
    cli.evaluate([choose_treebank(treebank)], [model])


if __name__ == "__main__":
    run_function(evaluate)
