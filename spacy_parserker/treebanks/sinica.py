"""The notation of the Sinica Treebank (Chen et al. 1999)."""

import re
from collections.abc import Iterator

from ..trees.brackets import read_trees
from ..trees.tree import Tree

# As in "#1:1.[42] NP(property:Nad:新|Head:Nab:書)#。(PERIODCATEGORY)".
_LINE = re.compile(r"#\S* *(?P<tree>.*\))# *(?P<mark>[^\s(]*).*")
_ITEM = re.compile(r"([^|()]+)(\(?)|\)")


def read_sinica(text: str, source: str) -> Iterator[Tree]:
    """The roles are dropped, and the mark that ends a line is the tree's last token."""
    for line in filter(None, map(_LINE.fullmatch, text.split("\n"))):
        brackets = "".join(map(_as_penn, _ITEM.finditer(line["tree"])))
        mark = f"(PU {line['mark']})" if line["mark"] else ""
        yield from read_trees(f"{brackets[:-1]}{mark})", source)


def _as_penn(item: re.Match[str]) -> str:
    if item[0] == ")":
        return ")"
    *others, last = item[1].replace(" ", "").split(":")
    return f"({last} " if item[2] else f"({others[-1] if others else 'X'} {last})"
