"""Steps of training that build on each other, and are each done once."""

import hashlib
import shutil
from bisect import bisect_left
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import spacy
import torch
from spacy.util import dict_to_dot, load_config, minibatch

from spacy_parserker.cache import digest
from spacy_parserker.doc.sentences import split_sentences
from spacy_parserker.doc.texts import sentence_doc
from spacy_parserker.errors import ParserkerError
from spacy_parserker.evaluation.unlabelled import score_trees
from spacy_parserker.files import list_files, write_files
from spacy_parserker.model.decoding import decode, hash_charts
from spacy_parserker.model.weights import load_weights
from spacy_parserker.training import run, teaching
from spacy_parserker.training.views import ViewCache
from spacy_parserker.treebanks.penn import read_treebank
from spacy_parserker.trees.brackets import write_tree
from spacy_parserker.trees.tree import Bounds, Tree

CONFIGS = Path("project/configs")
FOLDER = Path("training/stages")
Settings = dict[str, Any]


class Stages:
    """A step's output is named by a hash of its settings and input, so none is ever stale."""

    def __init__(self, cache: str, seed: int, gpu: int, lang: str = "en") -> None:
        self.gpu = gpu
        self.settings: Settings = {
            "paths.cache": cache or None,
            "system.seed": seed,
            "nlp.lang": lang,
        }

    def train(self, config: str, corpus: Path, settings: Settings) -> Path:
        path, settings, output = self._plan(config, corpus, settings)
        if not output.exists():
            run.train(path, output, settings, self.gpu)
        return output

    def teach(self, config: str, corpus: Path, model: Path, settings: Settings) -> Path:
        path, settings, output = self._plan(config, corpus, teaching_by(model) | settings, model)
        output = output.with_suffix(".mrg")
        if not output.exists():
            teaching.teach(path, output, settings, self.gpu)
        return output

    def distil(self, trees: Path, source: Path, settings: Settings) -> Path:
        return self.train("distil", trees, going_on_from(source) | settings)

    def score(self, config: str, corpus: Path, settings: Settings, treebank: Path) -> float:
        """Sentence F1. Only the figure is kept, as each pipeline holds a whole encoder."""
        gold = read_treebank([treebank])
        name = digest([write_tree(tree) for tree in gold]).hex()[:12]
        result = self._plan(config, corpus, settings)[2].with_suffix(f".{name}.txt")
        if not result.exists():
            model = self.train(config, corpus, settings)
            scores = score_trees(gold, _parse(model, gold, self.settings["paths.cache"]))
            write_files(FOLDER, {result.name: str(scores.sentence_f1).encode()})
            shutil.rmtree(model)
        return float(result.read_text())

    def _plan(
        self, config: str, corpus: Path, settings: Settings, *models: Path
    ) -> tuple[Path, Settings, Path]:
        path = CONFIGS / f"{config}.cfg"
        settings = self.settings | {"paths.train": str(corpus)} | settings
        inputs = hashlib.sha256(load_config(path, settings | {"paths.cache": None}).to_bytes())
        for file in list_files([corpus]):
            inputs.update(file.read_bytes())
        for model in models:
            inputs.update(load_weights(str(model)).to_files()["hash_layer.safetensors"])
        return path, settings, FOLDER / f"{config}-{inputs.hexdigest()[:12]}"


@torch.no_grad()
def _parse(model: Path, gold: list[Tree], cache: str | None) -> Iterator[list[Bounds]]:
    """The vectors come through the cache, so that a treebank is encoded once for all runs."""
    nlp = spacy.load(model)
    parser: Any = nlp.get_pipe("parserker")
    transformer, layer = parser.features.required(), parser.weights.layer
    views = ViewCache(cache, 0.0, transformer.precision)
    for trees in minibatch(gold, 500):
        sentences = [split_sentences(sentence_doc(nlp.vocab, tree.tokens))[0] for tree in trees]
        vectors = torch.cat(views.clean(transformer.encoder, [s.tokens for s in sentences]))
        charts = hash_charts(layer, sentences, vectors.to(layer.mean.device))
        parses = decode(sentences, charts, parser.settings.max_length, parser.settings.max_cells)
        for sentence, parse in zip(sentences, parses, strict=True):
            at = partial(bisect_left, sentence.starts)
            yield [(at(start), at(end)) for start, end in parse.by_bounds]


def teaching_by(model: Path) -> Settings:
    """A pipeline teaches in the precision that it trained in, whose views are in the cache."""
    if not (model / "config.cfg").is_file():
        return {"paths.model": str(model)}
    precision = going_on_from(model)["components.transformer.model.precision"]
    return {"paths.model": str(model), "vars.precision": precision}


def going_on_from(source: Path) -> Settings:
    """The settings that give a student the language, encoder and hash layer of a pipeline."""
    if not (source / "config.cfg").is_file():
        raise ParserkerError(f"There is no pipeline in {source}. Run the train command first.")
    config = load_config(source / "config.cfg", interpolate=True)
    encoder, parser = (config["components"][name] for name in ("transformer", "parserker"))
    kept = "name", "revision", "layers", "precision", "mask_rate"
    return {
        "paths.source": str(source),
        "nlp.lang": config["nlp"]["lang"],
        **{f"components.transformer.model.{name}": encoder["model"][name] for name in kept},
        **{f"components.parserker.{name}": parser[name] for name in ("bits", "order")},
    }


def settings_for(config: Path, settings: Settings) -> Settings:
    """One ``--vars.set`` goes to every stage, so each takes just the settings that it has."""
    list_files([config])
    own, kept = dict_to_dot(load_config(config)), {}
    for name, value in settings.items():
        if any(key == name or key.startswith(f"{name}.") for key in own):
            kept[name] = value
        else:
            print(f"{config} has no setting {name}, so this stage goes without it.")
    return kept
