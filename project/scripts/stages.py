"""Steps of training that build on each other, and are each done once."""

import hashlib
import shutil
from pathlib import Path

import spacy
from spacy.util import dict_to_dot, load_config

from spacy_parserker.components.pipelines import find_parser
from spacy_parserker.errors import ParserkerError
from spacy_parserker.files import list_files, write_files
from spacy_parserker.learning.judging import judge_model
from spacy_parserker.learning.views import Views
from spacy_parserker.model.parser import ParserModel
from spacy_parserker.training import run, teaching
from spacy_parserker.treebanks.brackets import write_tree
from spacy_parserker.treebanks.penn import read_treebank
from spacy_parserker.weight_files import digest

from .variables import ENCODER, Settings

CONFIGS = Path("project/configs")
FOLDER = Path("training/stages")
# What turns distil.cfg into the training of a new network, on a teacher's trees.
IMITATING: Settings = {
    "components.parserker.objective.hashing": 0.05,
    "training.eval_frequency": 200,
    "training.optimizer.learn_rate.rate": 0.003,
}


class Stages:
    """Runs steps. Each output is named by a hash of its settings and input, so none is stale."""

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
            trained = load_trained(model)
            views = Views(self.settings["paths.cache"], 0.0, trained.precision)
            f1 = judge_model(trained, views, gold)
            write_files(FOLDER, {result.name: str(f1).encode()})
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
        for model in filter(None, [*models, settings.get("paths.source")]):
            inputs.update(ParserModel.load(model).fingerprint.encode())
        return path, settings, FOLDER / f"{config}-{inputs.hexdigest()[:12]}"


def load_trained(pipeline: Path) -> ParserModel:
    """The model of a trained pipeline, with its encoder."""
    _require_pipeline(pipeline)
    return find_parser(spacy.load(pipeline), pipeline, hashing=True).load_model()


def _require_pipeline(folder: Path) -> None:
    if not (folder / "config.cfg").is_file():
        raise ParserkerError(f"There is no pipeline in {folder}. Run the train command first.")


def teaching_by(model: Path) -> Settings:
    """A model teacher's settings. A pipeline keeps its precision, whose views are cached."""
    if not (model / "config.cfg").is_file():
        return {"paths.model": str(model)}
    precision = going_on_from(model)["components.transformer.model.precision"]
    return {"paths.model": str(model), "vars.precision": precision}


def going_on_from(source: Path) -> Settings:
    """The settings that give a student the language, encoder and hash layer of a pipeline."""
    _require_pipeline(source)
    config = load_config(source / "config.cfg", interpolate=True)
    encoder = config["components"]["transformer"]["model"]
    own = {f"{ENCODER}.{name}": encoder[name] for name in ("precision", "mask_rate")}
    return starting_from(str(source)) | own | {"nlp.lang": config["nlp"]["lang"]}


def student_of(model: Path) -> Settings:
    """Where a student starts: at its first model, or outside English at xx if that fits."""
    settings = going_on_from(model)
    if settings["nlp.lang"] == "en" or not shares_encoder(model, "xx"):
        return settings
    own, xx = ParserModel.load(model).network, ParserModel.load("xx").network
    fits = own.hash.settings == xx.hash.settings and not own.shared.context
    return settings | starting_from("xx") if fits else settings


def shares_encoder(model: Path, other: str) -> bool:
    first, second = (ParserModel.load(name).encoder_id.fingerprint for name in (model, other))
    return first == second


def starting_from(source: str) -> Settings:
    """The settings that start training from the encoder and the hash layer of any model."""
    model = ParserModel.load(source)
    encoder = model.encoder_id
    return {
        "paths.source": source,
        **{f"{ENCODER}.{name}": getattr(encoder, name) for name in ("name", "revision", "layers")},
        f"{ENCODER}.delta": source,
        **{f"components.parserker.{name}": x for name, x in model.network.shape.items()},
    }


def settings_for(config: Path, settings: Settings) -> Settings:
    """The settings that a config has, as one ``--vars.set`` goes to every stage."""
    list_files([config])
    own, kept = dict_to_dot(load_config(config)), {}
    for name, value in settings.items():
        if any(key == name or key.startswith(f"{name}.") for key in own):
            kept[name] = value
        else:
            print(f"{config} has no setting {name}, so this stage goes without it.")
    return kept
