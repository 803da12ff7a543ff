"""Draw the pictures in docs/ with the shipped models."""

from pathlib import Path

import spacy
from spacy.tokens import Doc

from spacy_parserker import draw
from spacy_parserker.files import write_files

SENTENCE = "The quick brown fox jumps over the lazy dog."


def draw_pictures(folder: Path) -> None:
    labelled = _parse("en_labelled")
    drawings = {
        "codes.svg": draw(_parse("en")),
        "labels.svg": draw(labelled),
        "marks.svg": draw(labelled, heads=True, pattern="PP < NP=object"),
    }
    write_files(folder, {name: drawing.svg.encode() for name, drawing in drawings.items()})


def _parse(model: str) -> Doc:
    nlp = spacy.blank("en")
    nlp.add_pipe("parserker", config={"pretrained": model})
    return nlp(SENTENCE)


if __name__ == "__main__":
    draw_pictures(Path("docs"))
