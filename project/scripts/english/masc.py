"""MASC's Penn Treebank layer (Ide et al. 2008): its files, our split of them, and their repair."""

import html
import re
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy_parserker.errors import ParserkerError
from spacy_parserker.files import read_text, write_files
from spacy_parserker.treebanks.brackets import read_trees
from spacy_parserker.trees.tree import Tree

FILES = 357
HELD_OUT = {5: "test", 6: "dev"}  # By the last digit of a file's place among the sorted names.
# The trees' folders in the two archives that `spacy project assets` fetches.
ARCHIVED = re.compile(
    r"[^/]+/(1/original-annotations/Penn_Treebank|masc/annotations/Penn_Treebank/MASC2and3)/.*[^/]"
)
REPAIRS = {
    "RSQUO": "'",
    r"\$\$": "/",
    r"\(CODE (-[LR]RB-)\)": r"(\1 \1)",  # Round brackets are text, unlike other CODE nodes.
    r"\((CODE [^\s()]+|SU [^\s()]+|\. /)\)": "(-NONE- *)",  # Mark-up, and ends of turns.
    r"\(HYPH -\)\s*\(HYPH -\)": "(: --)",
    r"(?<=\w)\?(?=[ts]\))|(?<=\s)\?(?=[A-Za-z]{1,2}\))|(?<=\(POS )\?": "'",  # Lost apostrophes.
}


def masc_files(masc: Path, split: str) -> list[Path]:
    """The files of "train", "dev" or "test". Those from the Wall Street Journal are in none."""
    files = sorted(masc.rglob("*.mrg*")) or _unpack(masc)
    found = {x.name: x for x in files if not x.name.startswith("wsj_")}
    if not found:
        raise ParserkerError(
            f"There is no *.mrg in {masc}. Run `spacy project assets --extra`, or point "
            "--vars.masc at a copy of MASC's trees."
        )
    if len(found) != FILES:
        print(
            f"{masc} has {len(found)} of MASC's {FILES} files, so its split is not the usual one."
        )
    names = enumerate(sorted(found, key=str.encode))
    return [found[name] for at, name in names if HELD_OUT.get(at % 10, "train") == split]


def _unpack(masc: Path, folder: Path = Path("training/masc")) -> list[Path]:
    """The tree files of the archives in ``masc``."""
    contents: dict[str, bytes] = {}
    for path in filter(zipfile.is_zipfile, sorted(masc.glob("*.zip"))):
        with zipfile.ZipFile(path) as archive:
            names = (x for x in archive.namelist() if ARCHIVED.fullmatch(x) and ".mrg" in x)
            contents |= {Path(name).name: archive.read(name) for name in names}
    if contents:
        write_files(folder, contents)
    return [folder / name for name in contents]


def is_news(file: Path) -> bool:
    """Whether a file is from a newswire or a magazine."""
    return bool(re.search(r"nyt|NYT|apw|AFP|^A1\.|^Article", file.name))


def read_masc(files: Iterable[Path]) -> Iterator[Tree]:
    for file in files:
        yield from (tree for tree in read_trees(_repair(read_text(file)), str(file)) if tree.tokens)


def _repair(text: str) -> str:
    text = re.sub(r"&#(39|8217);", lambda entity: html.unescape(entity[0]), text)
    for pattern, replacement in REPAIRS.items():
        text = re.sub(pattern, replacement, text)
    depth = 0
    for bracket in re.finditer("[()]", text) if text.count(")") > text.count("(") else ():
        depth += 1 if bracket[0] == "(" else -1
        if depth < 0:  # One file closes a tree twice.
            return text[: bracket.start()] + text[bracket.end() :]
    return text
