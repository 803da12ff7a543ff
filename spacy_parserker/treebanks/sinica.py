"""The notation of the Sinica Treebank (Chen et al. 1999)."""

import re
from collections.abc import Iterator

from ..trees.spelling import escape
from ..trees.tree import Tree
from .brackets import read_trees

# As in "#1:1.[42] NP(property:Nad:新|Head:Nab:書)#。(PERIODCATEGORY)".
_LINE = re.compile(r"#\S* *(?P<tree>[^\s(]+\(.*\))# *(?P<mark>[^\s(]*).*")
_START = re.compile(r"\s*#\d+:\S* +[^\s(]+\([^\s(]+:")
_ITEM = re.compile(r"([^|()]+)(\(?)|\)")


def is_sinica(text: str) -> bool:
    return bool(_START.match(text))


def read_sinica(text: str, source: str) -> Iterator[Tree]:
    """A phrase's role is its function tag, and the mark that ends a line is the last token."""
    return read_trees(as_brackets(text), source)


def as_brackets(text: str) -> str:
    """The same trees in Penn notation, each on the line that it had."""
    return "\n".join(map(_line_as_penn, text.split("\n")))


def _line_as_penn(line: str) -> str:
    found = _LINE.fullmatch(line.strip())
    if not found:
        return line.strip().lstrip("#")  # It is refused as text, not passed over as a comment.
    brackets = "".join(map(_item_as_penn, _ITEM.finditer(found["tree"])))
    mark = f"(PU {escape(found['mark'])})" if found["mark"] else ""
    return f"{brackets[:-1]}{mark})"


def _item_as_penn(item: re.Match[str]) -> str:
    if item[0] == ")":
        return ")"
    *others, last = item[1].replace(" ", "").split(":")
    if item[2]:
        return f"({'-'.join([last.partition('[')[0], *others])} "
    return f"({others[-1] if others else 'X'} {last})"
