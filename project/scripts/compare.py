"""Train the classic parsers, and score every English parser on one treebank."""

import json
from typing import Any

from spacy_parserker.benchmarks.timing import table
from spacy_parserker.components.pipelines import load_pipeline, parse_trees
from spacy_parserker.evaluation import plots, report
from spacy_parserker.files import write_files
from spacy_parserker.treebanks.penn import read_treebank

from .assets import choose_treebank, tagged_news
from .classic import fit
from .news import REUTERS, write_news
from .variables import Variables


def compare(given: Variables) -> None:
    trees, text = choose_treebank(given.treebank), given.choose_corpus()
    folder, seed = given.output, given.seed
    gold, parsers = read_treebank([trees]), {}

    def score(name: str, model: object, **settings: Any) -> None:
        nlp, prefix = load_pipeline(str(model))
        for key, value in settings.items():
            setattr(nlp.pipeline[-1][1], key, value)
        parsers[name] = parse_trees(nlp, prefix, gold, tags="gold tags" in name)

    for model in given.model.split():
        score(model, model)
    # As Klein and Manning's did, this one learns from the tags of the sentences that it parses.
    tagged = [trees, *tagged_news()]
    score("CCM, gold tags", fit("ccm", {}, tagged, folder / "ccm-gold", tags="gold"))
    score("CCM, induced classes", fit("ccm", {"seed": seed}, [text], folder / "ccm"))
    if REUTERS.exists() and not given.corpus:
        print("PRPN learns from the news in the assets.")
        config, reading = {"seed": seed, "epochs": 1}, {"lines": True}
        prpn = fit("prpn", config, [write_news()], folder / "prpn", options=reading)
    else:
        prpn = fit("prpn", {"seed": seed}, [text], folder / "prpn")
    for decoder in "original", "unbiased":
        score(f"PRPN, {decoder} decoder", prpn, decoder=decoder)
    for direction in "left", "balanced", "random":
        shape = {"direction": direction, "seed": seed}
        score(f"{direction} branching", fit("branching", shape, [], folder / direction))

    scores = report.compare(gold, parsers)
    plots.plot(scores, folder / "scores.svg")
    files = {"scores.json": json.dumps(scores, indent=2), "scores.md": _table(scores)}
    write_files(folder, {name: content.encode() for name, content in files.items()})
    print(f"{files['scores.md']}\nThis table, its JSON and a plot are in {folder}.")


def _table(scores: report.Report) -> str:
    labels, rows = list(next(iter(scores.values()))["recall_by_label"])[:3], []
    for name, x in scores.items():
        shares = x["corpus_f1"], *map(x["recall_by_label"].get, labels), x["wsj10"]["f1"] or 0
        headline = "{:.1f} ({:.1f} to {:.1f})".format(
            *(100 * y for y in [x["sentence_f1"], *x["interval"]])
        )
        rows.append([name, headline, *(f"{100 * share:.1f}" for share in shares)])
    recalls = (f"{label} recall" for label in labels)
    return table(["", "sentence F1 (95% interval)", "corpus F1", *recalls, "WSJ10"], rows)
