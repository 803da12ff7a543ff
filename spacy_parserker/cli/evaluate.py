import json
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..documents.reading import Reading
from ..errors import ParserkerError, check_setting
from ..files import replacing
from ..render.text import escape_controls
from ..treebanks.brackets import MAX_DEPTH
from ..treebanks.penn import read_treebank
from .options import USUAL, Gpu, Lang, Output, Overwrite, Precision, check_output, for_input


@for_input(only_trees=True)
def evaluate(
    treebank: Annotated[list[Path], Argument(help="Files or folders of trees.")],
    models: Annotated[
        list[str] | None,
        Option("--model", "-m", help="A shipped model, a folder or a pipeline. May be repeated."),
    ] = None,
    predicted: Annotated[
        list[Path] | None,
        Option("--predicted", "-p", help="Any parser's trees for the treebank. May be repeated."),
    ] = None,
    lang: Lang = None,
    gold_tags: Annotated[
        bool, Option("--gold-tags", help="Give the pipelines the treebank's tags.")
    ] = False,
    punctuation: Annotated[bool, Option(help="Whether the pipelines see punctuation.")] = True,
    codes: Annotated[
        bool, Option("--codes", help="Measure how alike the phrases with near codes are.")
    ] = False,
    as_json: Annotated[bool, Option("--json", help="Print JSON, not tables.")] = False,
    output: Output = None,
    plot: Annotated[Path | None, Option(help="Draw the scores in a .png, .svg or .pdf.")] = None,
    overwrite: Overwrite = False,
    max_depth: Annotated[int, Option(help="Refuse trees nested deeper than this.")] = MAX_DEPTH,
    reading: Reading = USUAL,
    precision: Precision = None,
    gpu: Gpu = None,
) -> None:
    """Score and compare parsers on a treebank. --output takes the scores as JSON."""
    from ..evaluation.dependencies import read_words, score_arcs
    from ..evaluation.predictions import align, drop_unpaired
    from ..evaluation.report import compare, reference_scores
    from ..evaluation.tables import tables

    output, plot = check_output(output, overwrite), check_output(plot, overwrite, "--plot")
    if plot:
        from ..evaluation import plots

        plots.check_plot(plot)
        check_setting("--plot", plot.name, plot != output, "another file than --output")
    if codes and predicted and not models:
        raise ParserkerError("--codes measures a model's codes. Name one with --model.")
    read = partial(
        read_treebank,
        encoding=reading.encoding,
        max_depth=max_depth,
        skip_bad=reading.skip_bad_trees,
        keep_failed=True,
    )
    with_gaps = read(treebank, kind=reading.input_format, word_lemma=reading.word_lemma)
    gold = [tree for tree in with_gaps if tree.tokens]
    models, predicted = models or ([] if predicted else ["auto"]), predicted or []
    names = [*models, *map(str, predicted)] if len(models) + len(predicted) > 1 else ["model"]
    if len({*names, *reference_scores(gold)}) < len(names) + 2:
        raise ParserkerError("Two parsers have the same name. Give each once.")
    files = [drop_unpaired(with_gaps, read([path])) for path in predicted]
    from_files, from_models = [align(gold, trees) for trees in files], []
    words, over_words = read_words(gold, reading.encoding), []
    for model in models:
        from ..components.pipelines import load_pipeline, parse_trees, parse_words

        nlp, prefix = load_pipeline(model, lang, precision, gpu)
        from_models.append(parse_trees(nlp, prefix, gold, gold_tags, punctuation, codes))
        over_words.append(parse_words(nlp, prefix, words, from_models[-1]) if punctuation else [])
    over_words += [read_words(trees, reading.encoding) for trees in files]

    report = compare(gold, dict(zip(names, from_models + from_files, strict=True)), codes)
    for name, trees in zip(names, over_words, strict=True):
        if scores := score_arcs(words, trees):
            report[name]["dependencies"] = scores
    print(json.dumps(report, indent=2) if as_json else escape_controls(tables(report), keep="\n"))
    if output:
        with replacing(output) as scratch:
            scratch.write_text(json.dumps(report, indent=2) + "\n")
    if plot:
        plots.plot(report, plot)
