"""Make the weights that ship with the package. A rerun goes on where the last one stopped."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from spacy_parserker.running import run_function

from . import assets
from .export import load_trained
from .stages import Settings, Stages

WEIGHTS = Path("spacy_parserker/weights")
REVISIONS = {
    "FacebookAI/roberta-base": "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    "google-bert/bert-base-chinese": "8f23c25b06e129b6c986331a13d8d025a92cf0ea",
}


def rebuild(
    name: Literal["en", "en_small", "en_labelled", "zh"],
    gum: Annotated[Path, Option()],
    craft: Path = Path("assets/craft"),
    chinese: Path = Path("assets/ud-chinese"),
    cache: str = "",
    seed: int = 0,
    gpu: int = -1,
) -> None:
    stages = Stages(cache, seed, gpu, "zh" if name == "zh" else "en")
    if name == "en":
        text = assets.open_gum(gum)
        first = stages.train("cpu", text, encoder("FacebookAI/roberta-base"))
        model = stages.distil(stages.teach("teachers", text, first, {}), first, {})
    elif name == "en_small":
        trees = stages.teach("imitate", assets.open_gum(gum), WEIGHTS / "en", {})
        model = stages.train("small", trees, {})
    elif name == "en_labelled":
        trees = assets.labelled_trees(gum, craft, every=3)
        model = stages.train("labelled", trees, encoder("FacebookAI/roberta-base"))
    else:
        text = assets.chinese_text(chinese)
        first = stages.train("cpu", text, encoder("google-bert/bert-base-chinese"))
        trees = assets.with_characters(stages.teach("teachers-any", text, first, {}))
        model = stages.distil(trees, first, {})
    load_trained(model).export(WEIGHTS / name, half=True)
    print(f"Wrote {WEIGHTS / name}. Bring the model card there up to date.")


def encoder(name: str) -> Settings:
    """An encoder's settings. A model trained in the fastest precision parses as well in any."""
    settings = {"name": name, "revision": REVISIONS[name], "precision": "fastest"}
    return {f"components.transformer.model.{key}": value for key, value in settings.items()}


if __name__ == "__main__":
    run_function(rebuild)
