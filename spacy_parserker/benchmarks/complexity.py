"""Lu's ratios against a treebank's: ``python -m spacy_parserker.benchmarks.complexity TREES``."""

from itertools import islice
from pathlib import Path
from statistics import StatisticsError, correlation, fmean
from typing import Annotated

from typer import Argument, Option

from ..analysis.complexity import RATIOS, Measures, measure_trees
from ..components.pipelines import load_pipeline, parse_trees
from ..files import list_files
from ..running import run_function
from ..treebanks.penn import is_note, read_treebank
from .timing import table


def report(
    treebank: Annotated[list[Path], Argument(help="Files or folders. A file is a document.")],
    model: Annotated[str, Option(help="A labelled model.")] = "en_labelled",
    precision: Annotated[str | None, Option(help="By default fp32.")] = None,
) -> None:
    """Correlate each measure from a model's trees with that from the gold trees, over the files."""
    documents = [read_treebank([file]) for file in list_files(treebank) if not is_note(file)]
    nlp, prefix = load_pipeline(model, precision=precision)
    gold = [tree for trees in documents for tree in trees]
    parsed = (prediction.tree for prediction in parse_trees(nlp, prefix, gold))
    pairs = [(measure_trees(x), measure_trees(islice(parsed, len(x)))) for x in documents]
    rows = [[name, *compare(name, pairs)] for name in [*RATIOS, "depth", "yngve", "frazier"]]
    about = f"{len(gold):,} sentences in {len(documents)} documents"
    print(table([about, "Pearson's r", "gold mean", "model's mean"], rows))


def compare(name: str, pairs: list[tuple[Measures, Measures]]) -> list[str]:
    """A measure's correlation and its two means, over the documents in which it has a value."""
    values = ((gold[name], parsed[name]) for gold, parsed in pairs)
    known = [(a, b) for a, b in values if a is not None and b is not None]
    gold, parsed = [a for a, _ in known], [b for _, b in known]
    try:
        return [f"{correlation(gold, parsed):.3f}", f"{fmean(gold):.2f}", f"{fmean(parsed):.2f}"]
    except StatisticsError:  # Fewer than two documents, or a measure that never varies.
        return ["-"] * 3


if __name__ == "__main__":
    run_function(report)
