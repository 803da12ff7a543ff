"""Patterns in the language of NLTK's tgrep give the matches that it gives."""

from random import Random

import pytest

from spacy_parserker.patterns import Pattern

from .drawing import draw_tree, number_nodes

pytest.importorskip("pyparsing", reason="NLTK's tgrep needs pyparsing")
from nltk import tgrep  # noqa: E402

from spacy_parserker.benchmarks.patterns import link_nodes  # noqa: E402

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")
# Not >>, or >>' which NLTK gets wrong: it takes any subtree that looks the same for the node.
OPERATORS = (
    "< > <, >, <1 >1 <2 >3 <' >' <- >- <-1 >-1 <-2 >-2 <: >: << >> <<, <<1 <<' <<: >>: "
    ". , .. ,, $ % $. %. $, %, $.. %.. $,, %,,"
)
_NODES = (
    r'S NP VP NP VP NN VB * __ a The -LRB- b-c "{" "?" "NP" "\"" i@"THE" i@/^t/ /^N/ /P$/ /^.$/ '
    r"/B/ /-/ /^[A-Z]+$/ /\/|e/"
)


NODES = _NODES.split()


def draw_node(random, depth, nodes):
    if depth and random.random() < 0.3:
        return f"({draw_node(random, 0, nodes)} {draw_relations(random, depth - 1, nodes)})"
    first, *others = random.choices(nodes, k=random.choice([1, 1, 2, 3]))
    text = "|".join([first, *(x for x in others if x != "__" and first != "*")])
    return f"({text})" if "/|" in text else text


def draw_relations(random, depth, nodes):
    text = ""
    for i in range(random.choice([1, 1, 2, 3])):
        text += random.choice([" ", " & ", " | ", "\n"]) if i else ""
        text += random.choice(["", "", "!"])
        if depth and random.random() < 0.2:
            group = draw_relations(random, depth - 1, nodes)
            # A negation of a negation is refused.
            text = (text.removesuffix("!") if group.lstrip("[")[0] == "!" else text) + f"[{group}]"
        else:
            text += f"{random.choice(OPERATORS.split())} {draw_node(random, depth, nodes)}"
    return text


def draw_pattern(random):
    def draw(nodes):
        return f"{draw_node(random, 1, nodes)} {draw_relations(random, 2, nodes)}"

    return random.choice(
        [
            draw(NODES),
            f"{draw(NODES)}; {draw(NODES)};",
            f"@ M {draw(NODES)}; {draw(NODES + ['@M'] * 9)}",
            f"@ M NP|VP; (@M=a {draw_relations(random, 1, NODES + ['=a'] * 9)}) !< S",
        ]
    )


def find_with_nltk(matches, tree):
    return [row for row, node in enumerate(link_nodes(tree)) if matches(node)]


def compare(source, trees):
    ours, theirs = Pattern(source), tgrep.tgrep_compile(source)
    expected = [find_with_nltk(theirs, tree) for tree in trees]
    assert [[number_nodes(tree)[x] for x, _ in ours.match(tree)] for tree in trees] == expected, (
        source
    )
    assert [ours.count(tree) for tree in trees] == [*map(len, expected)], source
    return any(expected)


def test_random_patterns():
    random = Random(0)
    trees = [draw_tree(random) for _ in range(6)]
    assert sum(compare(draw_pattern(random), trees) for _ in range(100)) > 50


@pytest.mark.parametrize(
    "source",
    [
        "NP<NN |<VB",
        "VP$NP",
        "* < ?",
        "*<?|a",
        "NP # A comment, with < in it.\n< NN",
        "@ A NP; @B < @A; @ B S|VP",
        "@ A * [< NN | <, @A]; @A",
        "@ A * !< @A; @A",
        "@ NP VP; @NP",
        "@ N NP; @N=a < (* >=a)",
        "@ N NP; @ U * > =a; @N=a <2 @U",
    ],
)
def test_spellings(source):
    words = ["?", "a", *map(str, range(9))] if "?" in source else [*map(str, range(999))]
    trees = [draw_tree(Random(seed), words) for seed in range(12)]
    assert compare(source, trees)
