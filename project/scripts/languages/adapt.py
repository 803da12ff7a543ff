"""Train on ICON, an Indonesian treebank with labels of its own, and score on its dev split."""

import random

from spacy_parserker.learning.judging import parse_gold
from spacy_parserker.learning.views import Views
from spacy_parserker.model.parser import ParserModel
from spacy_parserker.treebanks.penn import read_treebank, write_treebank

from ..assets import find_files
from ..stages import Stages, starting_from
from ..variables import Variables
from .measure import score_labels
from .recipes import FOLDER, MULTILINGUAL

FEW = 200
TUNING = {"training.batcher.nodes": 500, "training.dropout": 0.1}


def adapt(given: Variables) -> None:
    """Runs the configs of ``train-labelled``. ``steps`` is for the run on all the trees."""
    stages = Stages(given.cache, given.seed, given.gpu)
    whole, dev = (find_files(given.icon, f"{split}.txt", "icon")[0] for split in ("train", "dev"))
    few = write_treebank(FOLDER / "few.mrg", random.Random(0).sample(read_treebank([whole]), FEW))
    fresh = MULTILINGUAL | {"nlp.lang": "id"}
    adapted = fresh | starting_from("xx_labelled")
    runs = {
        f"{FEW} trees, from xx_labelled": ("labelled", few, adapted | {"vars.steps": 150}),
        f"{FEW} trees, from nothing": ("labelled", few, fresh | {"vars.steps": 150}),
        "all the trees, from xx_labelled": ("tuned", whole, adapted | TUNING | given.length),
    }
    gold = read_treebank([dev])
    for name, run in runs.items():
        model, views = (
            ParserModel.load(stages.train(*run)),
            Views(given.cache or None, 0.0, "fastest"),
        )
        scores = score_labels(gold, parse_gold(model, views, gold))
        print(f"{name}: labelled F1 {100 * scores.overall['f']:.1f}", flush=True)
