"""Train on ICON, an Indonesian treebank with labels of its own, and score on its dev split."""

import random
from functools import partial
from pathlib import Path

from spacy_parserker import train
from spacy_parserker.components.pipelines import choose_device
from spacy_parserker.learning.judging import parse_gold
from spacy_parserker.learning.views import Views
from spacy_parserker.model.parser import ParserModel
from spacy_parserker.treebanks.penn import read_treebank, write_treebank

from ..assets import find_files
from ..stages import Stages
from ..variables import Variables
from .measure import score_labels
from .recipes import FOLDER, MULTILINGUAL

FEW = 200


def adapt(given: Variables) -> None:
    """Score two runs of ``parserker train``, and one of ``train-labelled`` with no source."""
    whole, dev = (find_files(given.icon, f"{split}.txt", "icon")[0] for split in ("train", "dev"))
    few = write_treebank(FOLDER / "few.mrg", random.Random(0).sample(read_treebank([whole]), FEW))
    gold, views = read_treebank([dev]), Views(given.cache or None, 0.0, "fastest")

    def report(name: str, model: Path) -> None:
        scores = score_labels(gold, parse_gold(ParserModel.load(model), views, gold))
        print(f"{name}: labelled F1 {100 * scores.overall['f']:.1f}", flush=True)

    gpu = choose_device(given.gpu >= 0, given.gpu)
    run = partial(train, lang="id", seed=given.seed, gpu=gpu, overwrite=True)
    report(f"{FEW} trees, from xx_labelled", run(few, FOLDER / "icon-few"))
    report(
        "all the trees, from xx_labelled", run(whole, FOLDER / "icon", steps=given.steps or None)
    )
    settings = MULTILINGUAL | {"nlp.lang": "id", "vars.steps": 150}
    fresh = Stages(given.cache, given.seed, given.gpu).train("labelled", few, settings)
    report(f"{FEW} trees, from nothing", fresh)
