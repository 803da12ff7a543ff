"""Make xx_labelled, xx or zh again. A rerun goes on where the last one stopped."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from spacy_parserker.running import run_function

from ..calibrate import add_calibration
from ..export import load_trained
from ..rebuild import WEIGHTS, train_first_student
from ..stages import Stages
from . import recipes
from .ud import Treebanks, calibration_trees


def rebuild(
    name: Literal["xx_labelled", "xx", "zh"],
    gum: Annotated[Path, Option()],
    masc: Path = Path("assets/masc"),
    ud: Path = Path("assets/ud"),
    chinese: Path = Path("assets/ud-chinese"),
    cache: str = "",
    seed: int = 0,
    en_seed: int = 3,
    gpu: int = -1,
) -> None:
    stages, treebanks = Stages(cache, seed, gpu), Treebanks(ud, chinese)
    if name == "xx_labelled":
        model = recipes.make_xx_labelled(stages, treebanks, gum, masc)
    elif name == "xx":
        en = train_first_student(Stages(cache, en_seed, gpu), gum)
        model = recipes.make_xx(stages, treebanks, gum, en)
    else:
        model = recipes.make_zh(stages, treebanks)
    load_trained(model).export(WEIGHTS / name, half=True)
    if name == "xx_labelled":
        add_calibration(WEIGHTS / name, calibration_trees(treebanks), half=True)
    print(f"Wrote {WEIGHTS / name}. Bring the model card there up to date.")


if __name__ == "__main__":
    run_function(rebuild)
