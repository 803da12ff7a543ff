"""Write a trained pipeline's hash layer to a folder for the ``pretrained`` setting."""

from pathlib import Path

import spacy

from spacy_parserker.corpus.pipelines import find_parser
from spacy_parserker.encoders.files import encoder_to_files
from spacy_parserker.errors import ParserkerError
from spacy_parserker.files import replacing, write_files
from spacy_parserker.running import run_function


def export(pipeline: Path, folder: Path) -> None:
    if folder.exists():
        raise ParserkerError(f"{folder} exists. Remove it, or choose another --vars.export.")
    files = exported_files(pipeline)
    with replacing(folder) as scratch:
        write_files(scratch, files)
    print(f"Set pretrained to {str(folder)!r} to use this model.")


def exported_files(pipeline: Path) -> dict[str, bytes]:
    """The encoder comes too if it cannot be downloaded: if it was tuned, or is a folder."""
    if not (pipeline / "config.cfg").is_file():
        raise ParserkerError(f"There is no pipeline in {pipeline}. Run the train command first.")
    nlp = spacy.load(pipeline)
    parser = find_parser(nlp, pipeline, hashing=True)
    encoder = parser.features.required().encoder
    files = parser.weights.to_files()
    if encoder.tuned or Path(encoder.name).is_dir():
        files |= encoder_to_files(encoder)
    return files


if __name__ == "__main__":
    run_function(export)
