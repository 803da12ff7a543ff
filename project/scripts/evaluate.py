"""Score a trained pipeline."""

from spacy_parserker import cli
from spacy_parserker.components.pipelines import choose_device
from spacy_parserker.running import run_function

from .assets import choose_treebank


def evaluate(model: str, treebank: str = "", gpu: int = -1) -> None:
    cli.evaluate([choose_treebank(treebank)], [model], gpu=choose_device(gpu >= 0, gpu))


if __name__ == "__main__":
    run_function(evaluate)
