"""Write a trained pipeline's model to a folder for the ``pretrained`` setting."""

from pathlib import Path

import spacy

from spacy_parserker.components.pipelines import find_parser
from spacy_parserker.errors import ParserkerError
from spacy_parserker.files import replacing
from spacy_parserker.model.parser import ParserModel
from spacy_parserker.running import run_function


def export(pipeline: Path, folder: Path) -> None:
    if folder.exists():
        raise ParserkerError(f"{folder} exists. Remove it, or choose another --vars.export.")
    model = load_trained(pipeline)
    with replacing(folder) as scratch:
        model.export(scratch)
    print(f"Set pretrained to {str(folder)!r} to use this model.")


def load_trained(pipeline: Path) -> ParserModel:
    """The model of a trained pipeline, with its encoder."""
    if not (pipeline / "config.cfg").is_file():
        raise ParserkerError(f"There is no pipeline in {pipeline}. Run the train command first.")
    return find_parser(spacy.load(pipeline), pipeline, hashing=True).load_model()


if __name__ == "__main__":
    run_function(export)
