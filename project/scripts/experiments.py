"""The experiments of Wang and Utiyama (2024). A rerun goes on where the last one stopped."""

from statistics import fmean

from matplotlib.figure import Figure

from spacy_parserker.benchmarks.timing import table
from spacy_parserker.errors import check_setting
from spacy_parserker.files import write_files

from .assets import choose_treebank
from .stages import Stages
from .variables import CASED, ENCODER, Settings, Variables

PARSER = "components.parserker"
GRID = [f"{n}/{p}" for n in ("all", "self", "balanced") for p in ("self", "max", "min")]
EXPERIMENTS: dict[str, tuple[str, list]] = {
    "bits": (f"{PARSER}.bits", [8, 16, 24, 32, 48]),
    "order": (f"{PARSER}.order", [0, 1]),
    "loss": (f"{PARSER}.objective.loss", GRID),
    "encoder": (f"{ENCODER}.name", ["google-bert/bert-base-cased", "FacebookAI/roberta-base"]),
}
# Every experiment varies this run of cpu.cfg. The loss is that config's own, spelt as in GRID:
# results are kept by their settings, so the grid then shares this run with the others.
BASE: Settings = CASED | {
    f"{PARSER}.objective.loss": "balanced/min",
    f"{ENCODER}.precision": "fastest",
}


def experiments(given: Variables) -> None:
    is_known = given.only in ("all", *EXPERIMENTS)
    check_setting("experiment", given.only, is_known, f"all, or one of {', '.join(EXPERIMENTS)}")
    trees, text = choose_treebank(given.treebank, "dev"), given.choose_corpus()
    base, folder, seeds = BASE | given.language | given.settings, given.output, given.seeds
    runs = [Stages(given.cache, seed, given.gpu, given.lang) for seed in range(seeds)]
    for name in EXPERIMENTS if given.only == "all" else [given.only]:
        setting, values = EXPERIMENTS[name]
        results = {
            str(value): [100 * x.score("cpu", text, base | {setting: value}, trees) for x in runs]
            for value in values
        }
        rows = [[key, *(f"{x:.1f}" for x in [fmean(f1s), *f1s])] for key, f1s in results.items()]
        markdown = table([name, "mean F1", *(f"seed {seed}" for seed in range(seeds))], rows)
        write_files(folder, {f"{name}.md": markdown.encode()})
        _plot(name, results).savefig(folder / f"{name}.svg")
        print(markdown, flush=True)
    print(f"The tables and plots are in {folder}.")


def _plot(name: str, results: dict[str, list[float]]) -> Figure:
    figure = Figure(figsize=(7, 1.2 + 0.35 * len(results)), layout="constrained")
    axes = figure.subplots()
    axes.barh([*results], [*map(fmean, results.values())], color="#bcd")
    for key, f1s in results.items():
        axes.plot(f1s, [key] * len(f1s), "k.")
    axes.set(xlabel="sentence F1: the mean, and each seed", ylabel=name)
    axes.invert_yaxis()
    return figure
