"""The Universal Dependencies treebanks that the models learn from, and their split."""

from dataclasses import dataclass
from pathlib import Path

from spacy_parserker.files import read_text, write_files
from spacy_parserker.treebanks import conllu
from spacy_parserker.trees.tree import Tree

from ..assets import find_files

# PUD has the same 1,000 sentences, in the same order, in each of these languages.
PARALLEL = (
    "ar", "zh", "en", "fi", "fr", "de", "hi", "it", "ko", "pl", "pt", "ru", "es", "sv", "th", "tr",
)  # fmt: skip
LANGUAGES = tuple(sorted([*PARALLEL, "ja"]))


@dataclass
class Treebanks:
    """Sentences come as their lines of CoNLL-U. Every fifth of each file is held out.

    ud, chinese: the folders of the downloads.
    """

    ud: Path
    chinese: Path

    def training(self, lang: str) -> list[str]:
        files = self._read(lang)
        return [sentence for file in files for i, sentence in enumerate(file) if i % 5 != 4]

    def held_out(self, lang: str) -> list[str]:
        return [sentence for file in self._read(lang) for sentence in file[4::5]]

    def simplified(self) -> list[str]:
        """Chinese GSDSimp, all of which is for training. PUD is in traditional characters."""
        names = "zh_gsdsimp-ud-dev", "zh_gsdsimp-ud-test"
        return [sentence for name in names for sentence in _split(self.chinese, name, "chinese")]

    def _read(self, lang: str) -> list[list[str]]:
        if lang == "zh":
            return [_split(self.chinese, "zh_pud-ud-test", "chinese")]
        names = ["ja_gsd-ud-dev", "ja_gsd-ud-test"] if lang == "ja" else [f"{lang}_pud-ud-test"]
        return [_split(self.ud, name, "ud") for name in names]


def held_out_trees(treebanks: Treebanks) -> dict[str, list[Tree]]:
    """For each language, the converted trees that no model has learnt from."""
    return {lang: [*map(to_tree, treebanks.held_out(lang))] for lang in LANGUAGES}


def calibration_trees(treebanks: Treebanks, part: int = 0) -> list[Tree]:
    """A quarter of the held-out trees. Part 0 fits the probabilities, and part 2 checks them."""
    return [tree for trees in held_out_trees(treebanks).values() for tree in trees[part::4]]


def to_tree(sentence: str) -> Tree:
    return next(conllu.read_trees(sentence, "Universal Dependencies"))


def to_tokens(sentence: str) -> tuple[list[str], list[bool]]:
    """The tokens, and whether a space follows each. No head, relation or tag is read."""
    return next(conllu.read_tokens(sentence, "Universal Dependencies"))


def write_sentences(path: Path, sentences: list[str]) -> Path:
    write_files(path.parent, {path.name: "".join(f"{x}\n\n" for x in sentences).encode()})
    return path


def _split(folder: Path, name: str, variable: str) -> list[str]:
    return read_text(find_files(folder, f"{name}.conllu", variable)[0]).strip().split("\n\n")
