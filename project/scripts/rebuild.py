"""Make the shipped English weights. A rerun goes on where the last one stopped."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from spacy_parserker.running import run_function

from . import assets
from .calibrate import add_calibration
from .english.mix import Corpora
from .english.recipes import CALIBRATE_EVERY, train_large, train_small
from .export import load_trained
from .stages import ENCODER, IMITATING, Settings, Stages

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


def rebuild(
    name: Literal["en", "en_small", "en_labelled", "en_labelled_small"],
    gum: Annotated[Path, Option()],
    craft: Path = Path("assets/craft"),
    masc: Path = Path("assets/masc"),
    cache: str = "",
    seed: int = 0,
    en_seed: int = 3,
    gpu: int = -1,
) -> None:
    stages, en_stages = Stages(cache, seed, gpu), Stages(cache, en_seed, gpu)
    english = Corpora(masc, gum, craft)
    if name == "en":
        model = train_second_student(en_stages, gum)
    elif name == "en_small":
        teacher = train_first_student(en_stages, gum)
        trees = stages.teach("imitate", assets.open_gum(gum), teacher, {"vars.precision": "fp32"})
        model = stages.train("distil", trees, IMITATING | SMALL)
    elif name == "en_labelled":
        model = train_large(stages, english, seed)
    else:
        model = train_small(stages, english, seed, WEIGHTS / "en_labelled")
    load_trained(model).export(WEIGHTS / name, half=True)
    if name.startswith("en_labelled"):
        add_calibration(WEIGHTS / name, english.dev_trees()[::CALIBRATE_EVERY], half=True)
    print(f"Wrote {WEIGHTS / name}. Bring the model card there up to date.")


def train_first_student(stages: Stages, gum: Path) -> Path:
    """The model before en's last stage. The models that imitate en learn from this one."""
    text = assets.open_gum(gum)
    first = stages.train("cpu", text, encoder("FacebookAI/roberta-base"))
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


if __name__ == "__main__":
    run_function(rebuild)
