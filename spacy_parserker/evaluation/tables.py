"""A report for people to read."""

from collections.abc import Mapping, Sequence

from .report import Report

LABELS_SHOWN = 6


def tables(report: Report) -> str:
    first, parts = next(iter(report.values())), []
    labels = list(first["recall_by_label"])[:LABELS_SHOWN]
    rows = {
        name: [x["sentence_f1"], x["corpus_f1"], *map(x["recall_by_label"].get, labels)]
        for name, x in report.items()
    }
    parts += [
        _table(["sentence F1", "corpus F1", *labels], rows),
        f"{first['sentences']} sentences, of which {first['two_word_sentences']} have two words "
        "and always score 100. Under each label is its recall.",
    ]
    parts += [
        f"{name} failed on {x['failed']} of the sentences. Each is scored as having no brackets."
        for name, x in report.items()
        if x.get("failed")
    ]
    rows = {
        name: [
            " to ".join(map(_cell, x["interval"])),
            x["p_value"] and f"{x['p_value']:.4f}",
            *x["f1_by_length"].values(),
            x["wsj10"]["f1"],
        ]
        for name, x in report.items()
    }
    parts += [
        _table(["95% interval", "p", *first["f1_by_length"], "WSJ10"], rows),
        "Sentence F1: its interval, a paired test against the first row, and by length in words.\n"
        f"WSJ10 is corpus F1 with the whole-sentence span, on the {first['wsj10']['sentences']} "
        "sentences of 2 to 10 words.",
    ]
    for name, x in report.items():
        if labelled := x.get("labelled"):
            by_label = {f"{name}, labelled": labelled, **labelled["by_label"]}
            rows = {label: [each[key] for key in "prf"] for label, each in by_label.items()}
            parts += [
                _table(["precision", "recall", "F1"], rows),
                f"Exact match {_cell(labelled['exact_match'])}, "
                f"tagging accuracy {_cell(labelled['tag_accuracy'])}.",
            ]
    if found := {name: x["dependencies"] for name, x in report.items() if "dependencies" in x}:
        rows = {name: [*map(x.get, ("uas", "las", "pos", "roles"))] for name, x in found.items()}
        parts += [
            _table(["UAS", "LAS", "universal tags", "subjects and objects"], rows),
            f"Dependencies, over the treebank's {next(iter(found.values()))['words']} words. The "
            "last is an F1, and needs\nenhanced dependencies.",
        ]
    key = "probabilities"
    if rows := {name: [*x[key].values()] for name, x in report.items() if key in x}:
        parts += [
            _table(["calibration error", "wrong but sure"], rows),
            "The mean gap between phrases' probability and their accuracy, and the share of the\n"
            "wrong phrases whose probability is 0.99 or more.",
        ]
    if rows := {name: [*x["codes"].values()] for name, x in report.items() if "codes" in x}:
        parts += [
            _table(["nearest", "top ten", "chance", "top ten of all nodes", "chance"], rows),
            "How often a gold phrase's neighbours by code have its category.",
        ]
    if rows := {name: [*x["search"].values()] for name, x in report.items() if "search" in x}:
        parts += [
            _table(["top ten", "of all nodes", "by code alone", "chance in a category"], rows),
            "How often its neighbours, as a search ranks them, have its category and its\n"
            "children's categories.",
        ]
    return "\n\n".join(parts)


def _table(header: Sequence[str], rows: Mapping[str, Sequence[float | str | None]]) -> str:
    lines = [["", *header], *([name, *map(_cell, row)] for name, row in rows.items())]
    first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
    return "\n".join(
        name.ljust(first) + "".join(x.rjust(n + 2) for x, n in zip(cells, widths, strict=True))
        for name, *cells in lines
    )


def _cell(value: float | str | None) -> str:
    return "-" if value is None else value if isinstance(value, str) else f"{100 * value:.1f}"
