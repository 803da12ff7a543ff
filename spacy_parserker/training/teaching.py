"""A teacher's trees for a text, as a treebank that a student can learn from."""

from pathlib import Path
from typing import Any

import spacy
from spacy.util import load_config, registry

from ..components.pipelines import check_language, choose_device
from ..doc.sentences import split_sentences
from ..files import list_files
from ..treebanks.penn import write_treebank
from .run import explaining_config_errors
from .teachers.vote import best_trees


def teach(config: Path, output: Path, overrides: dict[str, Any], gpu: int = -1) -> None:
    """The config has a ``teacher``, and a reader in ``corpora.train``."""
    list_files([config])
    choose_device(gpu >= 0, gpu)
    with explaining_config_errors(config):
        settings = load_config(config, overrides, interpolate=True)
        check_language(settings["nlp"]["lang"])
        wanted = {"reader": settings["corpora"]["train"], "teacher": settings["teacher"]}
        reader, teacher = map(registry.resolve(wanted).get, wanted)
    examples = reader(spacy.blank(settings["nlp"]["lang"]))  # type: ignore[misc]
    sentences = [s for example in examples for s in split_sentences(example.predicted) if s.words]
    print(f"The teachers are reading {len(sentences)} sentences.", flush=True)
    write_treebank(output, best_trees(sentences, teacher(sentences)))  # type: ignore[misc]
    print(f"Their trees are in {output}.")
