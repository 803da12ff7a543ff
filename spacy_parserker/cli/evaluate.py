import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..treebanks.penn import read_treebank
from ..trees.brackets import MAX_DEPTH
from .options import Encoding, Gpu, Lang, Model, Precision


def evaluate(
    treebank: Annotated[list[Path], Argument(help="Files or folders of bracketed trees.")],
    model: Model = "auto",
    lang: Lang = "en",
    as_json: Annotated[bool, Option("--json", help="Print JSON, not a table.")] = False,
    max_depth: Annotated[int, Option(help="Refuse trees nested deeper than this.")] = MAX_DEPTH,
    encoding: Encoding = "utf-8",
    precision: Precision = None,
    gpu: Gpu = None,
) -> None:
    """Parse a treebank's tokens, and score the trees by unlabelled F1."""
    trees = read_treebank(treebank, encoding=encoding, max_depth=max_depth)

    from ..corpus.pipelines import load_pipeline, parse_trees
    from ..evaluation.report import reference_scores, summary, table
    from ..evaluation.unlabelled import score_trees

    references = reference_scores(trees)
    nlp, prefix = load_pipeline(model, lang, precision, gpu)
    scores = {"model": score_trees(trees, parse_trees(nlp, prefix, trees)), **references}
    if as_json:
        print(json.dumps({name: summary(each) for name, each in scores.items()}, indent=2))
    else:
        print(table(scores))
