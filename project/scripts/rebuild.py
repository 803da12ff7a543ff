"""Make the weights that ship with the package."""

from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Option

from spacy_parserker.cli.running import run_function
from spacy_parserker.corpus.pipelines import load_pipeline
from spacy_parserker.files import write_files
from spacy_parserker.training import run
from spacy_parserker.training.teaching import write_teacher_trees

from .assets import open_gum
from .export import exported_files

ROBERTA_REVISION = "e2da8e2f811d1448a5b465c236feacd80ffbac7b"
WEIGHTS = Path("spacy_parserker/weights")


def rebuild(
    name: Literal["en", "en_small"],
    gum: Annotated[Path, Option()],
    cache: str = "",
    seed: int = 0,
    gpu: int = -1,
) -> None:
    corpus = open_gum(gum)
    overrides: dict[str, Any] = {"paths.cache": cache or None, "system.seed": seed}
    if name == "en":
        config = Path("project/configs/cpu.cfg")
        overrides["components.transformer.model.revision"] = ROBERTA_REVISION
    else:
        config, text, corpus = (
            Path("project/configs/small.cfg"),
            corpus,
            Path("training/taught.mrg"),
        )
        print("Parsing the text with the teacher.", flush=True)
        teacher, _ = load_pipeline(str(WEIGHTS / "en"), gpu=gpu >= 0)
        write_teacher_trees(teacher, text, corpus)
    output = Path("training", f"{name}-seed{seed}")
    run.train(config, output, overrides | {"paths.train": str(corpus)}, gpu)
    write_files(WEIGHTS / name, exported_files(output))
    print(f"Wrote {WEIGHTS / name}. Bring the model card there up to date.")


if __name__ == "__main__":
    run_function(rebuild)
