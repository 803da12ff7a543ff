"""Make the shipped weights. A rerun goes on where the last one stopped."""

from pathlib import Path

from spacy_parserker.learning.calibrating import calibrate_model
from spacy_parserker.model.parser import ParserModel

from . import assets
from .english.heads import add_heads
from .english.imitating import imitate
from .english.mix import Corpora
from .english.recipes import CALIBRATE_EVERY, train_large, train_small
from .languages import recipes
from .languages.joint import finish_arcs, learn_languages
from .languages.ud import Treebanks, Varied
from .second_stage import FOLDER, SecondStage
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
    name, stages = given.name, Stages(given.cache, given.seed, given.gpu)
    if name.endswith(("labelled", "labelled_small")):
        _rebuild_labelled(given, stages)
    else:
        load_trained(_train_unlabelled(given, stages)).export(WEIGHTS / name, half=True)
    print(f"Wrote {WEIGHTS / name}. Bring the model card there up to date.")


def _train_unlabelled(given: Variables, stages: Stages) -> Path:
    gum, treebanks = given.gum, Treebanks(given.ud, given.chinese)
    en_stages = Stages(given.cache, given.en_seed, given.gpu)
    if given.name == "en":
        return train_second_student(en_stages, gum)
    if given.name == "zh":
        return recipes.make_zh(stages, treebanks)
    teacher = train_first_student(en_stages, gum)
    if given.name == "xx":
        return recipes.make_xx(stages, treebanks, gum, teacher)
    trees = stages.teach("imitate", assets.open_gum(gum), teacher, {"vars.precision": "fp32"})
    return stages.train("distil", trees, IMITATING | SMALL)


def _rebuild_labelled(given: Variables, stages: Stages) -> None:
    """The first stage learns phrases, unless ``start`` has its result. The second adds the rest."""
    name, english = given.name, Corpora(given.masc, given.gum, given.craft)
    treebanks, varied = Treebanks(given.ud, given.chinese), Varied(given.ud_more)
    if given.start:
        model = ParserModel.load(Path(given.start) / name, "fastest")
    elif name == "xx_labelled":
        model = load_trained(recipes.make_xx_labelled(stages, treebanks, given.gum, given.masc))
    elif name == "en_labelled":
        model = load_trained(train_large(stages, english, given.seed))
    else:
        model = load_trained(train_small(stages, english, given.seed, WEIGHTS / "en_labelled"))
    course = SecondStage(name, model, given)
    if name == "xx_labelled":
        held_out = learn_languages(course, treebanks, varied)
        model.export(FOLDER / name, half=True)
        model = ParserModel.load(FOLDER / name)  # Its encoder is now frozen, just as it ships.
        finish_arcs(SecondStage(name, model, given), treebanks, varied, held_out)
    else:
        if name == "en_labelled":
            add_heads(course, english, varied)
        else:
            imitate(course, english, varied, given.speeches, WEIGHTS / "en_labelled")
        held_out = english.dev_trees()[::CALIBRATE_EVERY]
    model.export(WEIGHTS / name, half=True)
    # It is calibrated as it ships, in half precision.
    calibrate_model(model := ParserModel.load(WEIGHTS / name, "fastest"), held_out)
    model.export(WEIGHTS / name, half=True)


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
