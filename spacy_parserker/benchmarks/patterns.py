"""Tree patterns against NLTK's tgrep: ``python -m spacy_parserker.benchmarks.patterns TREES``."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from nltk import ParentedTree, tgrep
from typer import Argument

from ..errors import ParserkerError
from ..patterns import Pattern
from ..patterns.lookup import Lookup
from ..running import run_function
from ..treebanks.penn import read_treebank
from ..trees.tree import Tree
from .timing import table

PATTERNS = [
    "NP",
    "NP < PP",
    "VP << /^NN/ !<< SBAR",
    "S < (NP $. (VP < (/^VB/ $.. NP)))",
    "DT . JJ .. VBD",
    "@ N NP; @N=a < (PP > =a)",
]


def report(treebank: Annotated[list[Path], Argument(help="Files or folders of trees.")]) -> None:
    """Time both matchers on every tenth tree, and ours on ten times as many. In CPU time."""
    trees = read_treebank(treebank)
    if len(trees) < 10:
        raise ParserkerError(f"There are only {len(trees)} trees. Give ten or more.")
    many = trees[: len(trees) // 10 * 10]
    few, rows = many[::10], []
    for source in PATTERNS:
        ours, theirs = Pattern(source).count, partial(count_with_nltk, tgrep.tgrep_compile(source))
        if [*map(ours, few)] != [*map(theirs, few)]:
            raise ParserkerError(f"NLTK's tgrep finds other nodes for {source}. Use tagged trees.")
        # The few trees are searched ten times over, so that a busy spell slows both runs alike.
        jobs = (ours, few * 10), (ours, many), (theirs, few)
        laps = [[time_search(*job) for job in jobs] for _ in range(3)]
        tenfold, whole, nltk = map(min, zip(*laps, strict=True))
        own = tenfold / 10
        ratios = f"{nltk / own:.1f}", f"{whole / own:.1f}"
        rows.append([f"`{source}`", f"{len(few) / own:,.0f}", *ratios])
    header = ["pattern", "trees a second", "times as fast as tgrep", "time for ten times the trees"]
    print(table(header, rows))


def count_with_nltk(matches: Callable[[Any], bool], tree: Tree) -> int:
    nodes = link_nodes(tree)
    return sum(bool(matches(node)) for node in nodes)


def link_nodes(tree: Tree) -> list[ParentedTree]:
    """A tree's nodes in NLTK's class, in pre-order. A word is a node too, to have a parent."""
    columns = Lookup(tree)
    nodes = [ParentedTree(columns.category(row), []) for row in range(columns.size)]
    for node, parent in zip(nodes[1:], columns.parents[1:], strict=True):
        nodes[parent].append(node)
    return nodes


def time_search(count: Callable[[Tree], int], trees: Sequence[Tree]) -> float:
    start = time.process_time()
    for tree in trees:
        count(tree)
    return max(time.process_time() - start, 1e-9)


if __name__ == "__main__":
    run_function(report)
