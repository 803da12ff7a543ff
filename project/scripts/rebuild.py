"""Make the shipped weights. A rerun goes on where the last one stopped."""

from pathlib import Path

from spacy_parserker.learning.calibrating import calibrate_model
from spacy_parserker.model.parser import ParserModel
from spacy_parserker.trees.tree import Tree

from . import assets
from .english.mix import Corpora
from .english.recipes import CALIBRATE_EVERY, train_large, train_small
from .languages import recipes
from .languages.ud import Treebanks, calibration_trees
from .stages import IMITATING, Stages, load_trained
from .variables import CASED, ENCODER, Settings, Variables

WEIGHTS = Path("spacy_parserker/weights")
REVISIONS = {
    "FacebookAI/roberta-base": "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
}
# With no masked views, dropout alone makes a sentence's two views differ.
SECOND_STUDENT = {f"{ENCODER}.mask_rate": 0.0, "training.dropout": 0.3, "vars.steps": 700}
SMALL = {
    f"{ENCODER}.name": "cross-encoder/ms-marco-MiniLM-L6-v2",
    f"{ENCODER}.revision": "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    f"{ENCODER}.layers": 4,
    "vars.steps": 1000,
}


def rebuild(given: Variables) -> None:
    stages, en_stages = (Stages(given.cache, x, given.gpu) for x in (given.seed, given.en_seed))
    name, gum, english = given.name, given.gum, Corpora(given.masc, given.gum, given.craft)
    treebanks, held_out = Treebanks(given.ud, given.chinese), list[Tree]()
    if name == "en":
        pipeline = train_second_student(en_stages, gum)
    elif name == "en_small":
        teacher = train_first_student(en_stages, gum)
        trees = stages.teach("imitate", assets.open_gum(gum), teacher, {"vars.precision": "fp32"})
        pipeline = stages.train("distil", trees, IMITATING | SMALL)
    elif name == "xx":
        pipeline = recipes.make_xx(stages, treebanks, gum, train_first_student(en_stages, gum))
    elif name == "zh":
        pipeline = recipes.make_zh(stages, treebanks)
    elif name == "xx_labelled":
        pipeline = recipes.make_xx_labelled(stages, treebanks, gum, given.masc)
        held_out = calibration_trees(treebanks)
    else:
        held_out = english.dev_trees()[::CALIBRATE_EVERY]
        if name == "en_labelled":
            pipeline = train_large(stages, english, given.seed)
        else:
            pipeline = train_small(stages, english, given.seed, WEIGHTS / "en_labelled")
    load_trained(pipeline).export(WEIGHTS / name, half=True)
    if held_out:  # It is calibrated as it ships, in half precision.
        calibrate_model(model := ParserModel.load(WEIGHTS / name, "fastest"), held_out)
        model.export(WEIGHTS / name, half=True)
    print(f"Wrote {WEIGHTS / name}. Bring the model card there up to date.")


def train_first_student(stages: Stages, gum: Path) -> Path:
    """The model before en's last stage. The models that imitate en learn from this one."""
    text = assets.open_gum(gum)
    first = stages.train("cpu", text, CASED | encoder("FacebookAI/roberta-base"))
    return stages.distil(stages.teach("teachers", text, first, {}), first, {})


def train_second_student(stages: Stages, gum: Path) -> Path:
    """The model that ships as en."""
    student = train_first_student(stages, gum)
    trees = stages.teach("teachers-again", assets.open_gum(gum), student, {})
    return stages.distil(trees, student, SECOND_STUDENT)


def encoder(name: str) -> Settings:
    """An encoder's settings. A model trained in the fastest precision parses as well in any."""
    settings = {"name": name, "revision": REVISIONS[name], "precision": "fastest"}
    return {f"components.transformer.model.{key}": value for key, value in settings.items()}
