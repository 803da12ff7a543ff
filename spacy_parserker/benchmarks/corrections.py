"""What it takes to correct trees: ``python -m spacy_parserker.benchmarks.corrections TREES``."""

import statistics
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import ParserkerError, needs_categories
from ..model.corrections import Corrections
from ..model.parser import ParserModel
from ..model.sentence import Sentence
from ..running import run_function
from ..treebanks.penn import read_treebank
from ..trees.labels import collapse
from ..trees.tree import Bounds, Tree
from .timing import table

WORDS = 40  # The length of the sentences whose corrections are timed.
Brackets = dict[Bounds, tuple[str, ...]]  # The categories over each span of words.


def report(
    treebank: Annotated[list[Path], Argument(help="Files or folders of gold trees.")],
    model: Annotated[str, Option(help="A labelled model.")] = "en_labelled",
    most: Annotated[int | None, Option(min=1, help="Take so many trees, evenly spread.")] = None,
) -> None:
    """Simulate a person who corrects towards gold trees, and time one correction of 40 words."""
    parser, trees = ParserModel.load(model), [x for x in read_treebank(treebank) if x.words]
    if not parser.network.categories:
        raise needs_categories("NP")
    if not trees:
        raise ParserkerError("There is no tree to correct towards. Name a treebank.")
    nearest = sorted(trees, key=lambda tree: abs(len(tree.words) - WORDS))[:10]
    print(time_corrections(parser, nearest), flush=True)
    if "arcs" in parser.network.heads:  # They change no bracket.
        del parser.network.heads["arcs"]
    counts = {False: Counter[str](), True: Counter[str]()}
    for gold in trees[:: -(-len(trees) // most) if most else 1]:
        for with_categories, count in counts.items():
            count.update(simulate(parser, gold, with_categories))
    rows = [
        [name, *(f"{x[key]:,}" for key in ("trees", "wrong", "corrections")), _divide(x)]
        for name, x in zip(("spans alone", "with categories"), counts.values(), strict=True)
    ]
    print(table(["brackets", "trees", "wrong", "corrections", "for each wrong bracket"], rows))


def simulate(model: ParserModel, gold: Tree, with_categories: bool) -> dict[str, int]:
    """Correct until the tree is right. A bracket is wrong if it is in only one of the two trees.

    The person adds the widest missing bracket, or else removes the widest wrong one. Brackets are
    over words, so punctuation does not count. Without categories they have two words or more.
    """
    sentence, said, count = Sentence(gold.tokens), Corrections(), 0
    wanted = _list_brackets(gold, sentence, with_categories)
    tree = model.correct(sentence, said)
    found = _list_brackets(tree, sentence, with_categories)
    ours, theirs = (Counter((s, c) for s in x for c in x[s]) for x in (found, wanted))
    wrong = (ours - theirs).total() + (theirs - ours).total()
    while found != wanted:
        said, count = _correct_once(said, tree, sentence, found, wanted), count + 1
        tree = model.correct(sentence, said)
        found = _list_brackets(tree, sentence, with_categories)
        if count > 10 * len(gold.tokens):
            raise ParserkerError(f"{gold.origin}: corrections do not lead to this tree.")
    return {"trees": 1, "wrong": wrong, "corrections": count}


def time_corrections(model: ParserModel, trees: Sequence[Tree]) -> str:
    """A table of the time to add each phrase of some trees, beside that of parsing them anew."""
    times: dict[str, list[tuple[float, float]]] = {"one correction": [], "parsing anew": []}
    model.parse([trees[0].tokens])  # Loading takes no part.
    for gold in trees:
        sentence, said = Sentence(gold.tokens), Corrections()
        start = _read_clocks()
        model.parse_sentences([sentence])
        times["parsing anew"].append(_read_clocks(start))
        for phrase in gold.phrases[1::3]:
            start = _read_clocks()
            model.correct(sentence, said := said.add(phrase.start, phrase.end))
            times["one correction"].append(_read_clocks(start))
    rows = []
    for name, laps in times.items():
        wall, cpu = zip(*laps or [(0.0, 0.0)], strict=True)
        figures = statistics.median(wall), max(wall), statistics.median(cpu)
        rows.append([name, *(f"{1000 * x:.0f}" for x in figures)])
    words = statistics.mean(len(tree.words) for tree in trees)
    return table([f"{words:.0f} words", "median ms", "longest ms", "median ms of CPU"], rows)


def _list_brackets(tree: Tree, sentence: Sentence, with_categories: bool) -> Brackets:
    labels = collapse(tree.bracketed, sentence.words)
    if with_categories:
        return {span: label.categories for span, label in labels.items() if label.categories}
    return {(a, b): ("",) for a, b in labels if 1 < b - a < len(sentence.words)}


def _correct_once(
    said: Corrections, tree: Tree, sentence: Sentence, found: Brackets, wanted: Brackets
) -> Corrections:
    """One action in an editor: to add a phrase, to change a category, or to remove a phrase."""
    differing = [x for x in sorted({*found, *wanted}) if found.get(x) != wanted.get(x)]
    span = max(differing, key=lambda x: (x in wanted, x[1] - x[0]))
    ours, theirs = found.get(span, ()), wanted.get(span, ())
    if not ours:
        return said.add(*sentence.tokens_of(span), theirs[0])
    tree = tree.bracketed
    nodes = [i for i, x in enumerate(tree.nodes) if sentence.words_within(*x[:2]) == span]
    nodes = [i for i in nodes if tree.children[i]]
    if not theirs and ours == ("",):
        return said.remove_span(*tree.nodes[nodes[0]][:2])
    # Mend the chain from the top, where ``collapse`` has passed over any category said twice.
    labels = [tree.nodes[i].label for i in nodes]
    nodes = [i for at, i in enumerate(nodes) if labels[at - 1 : at] != [labels[at]] or not at]
    at = next((i for i, (a, b) in enumerate(zip(ours, theirs, strict=False)) if a != b), None)
    if at is None:
        at = min(len(ours), len(theirs))
    if len(ours) > len(theirs):
        return said.remove(tree, nodes[at])
    if len(ours) == len(theirs):
        return said.relabel(tree, nodes[at], theirs[at])
    if at < len(ours):
        return said.wrap(tree, nodes[at], theirs[at])
    return said.relabel(tree, nodes[-1], theirs[-1])  # The next step wraps it.


def _divide(count: Counter[str]) -> str:
    return f"{count['corrections'] / max(count['wrong'], 1):.3f}"


def _read_clocks(since: tuple[float, float] = (0.0, 0.0)) -> tuple[float, float]:
    return time.perf_counter() - since[0], time.process_time() - since[1]


if __name__ == "__main__":
    run_function(report)
