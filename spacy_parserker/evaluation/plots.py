"""A report as a picture."""

from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure

from ..errors import check_setting
from ..files import replacing
from .report import Report


def check_plot(path: Path) -> None:
    known = path.suffix.lower() in (".png", ".svg", ".pdf")
    check_setting("--plot", str(path), known, "a name that ends in .png, .svg or .pdf")


@rc_context({"text.parse_math": False})  # A parser's name may hold dollar signs.
def plot(report: Report, path: Path) -> None:
    figure = Figure(figsize=(11, max(4, 0.4 * len(report))), layout="constrained")
    overall, by_length = figure.subplots(1, 2)
    for row, scores in enumerate(report.values()):
        overall.barh(row, 100 * scores["sentence_f1"], color=f"C{row}")
        overall.plot([100 * end for end in scores["interval"]], [row, row], "k|-")
        points = scores["f1_by_length"]
        by_length.plot([*points], [100 * f1 for f1 in points.values()], "o-", color=f"C{row}")
    overall.set_yticks(range(len(report)), [*report])
    overall.set(xlabel="sentence F1, with its 95% interval", xlim=(0, 100))
    overall.invert_yaxis()
    by_length.set(xlabel="words", ylabel="sentence F1", ylim=(0, 100))
    with replacing(path) as scratch:
        figure.savefig(scratch)
