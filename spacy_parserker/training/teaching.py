"""A teacher's trees for a text, as a treebank that a student can learn from."""

from pathlib import Path

from spacy.language import Language

from ..corpus.output import sentence_lines
from ..files import replacing
from .readers import make_text_reader


def write_teacher_trees(teacher: Language, corpus: Path, output: Path, max_words: int = 60) -> None:
    examples = make_text_reader(str(corpus), max_words=max_words)(teacher)
    with replacing(output) as scratch, scratch.open("w", encoding="utf-8") as file:
        for doc in teacher.pipe(example.predicted for example in examples):
            file.writelines(f"{line}\n" for line in sentence_lines(doc, "", "brackets"))
