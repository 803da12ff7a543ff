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
# The treebanks of other kinds of text. Most of their training splits are not used.
VARIED = (
    "cs_cac", "cy_ccg", "da_ddt", "de_gsd", "el_gud", "en_ewt", "es_gsd", "fa_perdt", "fi_tdt",
    "fr_gsd", "ga_idt", "he_iahltwiki", "hr_set", "hy_armtdp", "id_gsd", "it_markit", "ko_kaist",
    "lt_alksnis", "lv_lvtb", "nl_lassysmall", "no_bokmaal", "pt_porttinari", "ro_rrt", "ru_gsd",
    "sk_snk", "sl_ssj", "sv_talbanken", "th_tud", "tr_boun", "uk_parlamint", "vi_vtb",
)  # fmt: skip
CODES = sorted({*LANGUAGES, *(name[:2] for name in VARIED)})
WITH_TRAIN = {"cy_ccg", "el_gud", "en_ewt", "it_markit", "th_tud", "vi_vtb"}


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


@dataclass
class Varied:
    """The treebanks of ``VARIED``, in one folder. Sentences come as their lines of CoNLL-U."""

    folder: Path

    def training(self, name: str) -> list[str]:
        """The dev split less every tenth sentence, and any training split. But not EWT's dev."""
        train = self._read(name, "train") if name in WITH_TRAIN else []
        dev = [] if name == "en_ewt" else self._read(name, "dev")
        return train + [sentence for i, sentence in enumerate(dev) if i % 10 != 9]

    def held_out(self, name: str, half: str) -> list[str]:
        """The "dev" sentences, on which settings are chosen, or the "test" split."""
        sentences = self._read(name, half)
        return sentences if half == "test" or name == "en_ewt" else sentences[9::10]

    def _read(self, name: str, split: str) -> list[str]:
        is_missing = (name, split) in (("el_gud", "dev"), ("lv_lvtb", "test"))
        return [] if is_missing else _split(self.folder, f"{name}-ud-{split}", "ud_more")


def held_out(lang: str, half: str, treebanks: Treebanks, varied: Varied) -> list[str]:
    """A language's "dev" or "test" sentences. With no varied treebank, it has no dev."""
    if name := next((name for name in VARIED if name.startswith(lang)), None):
        return varied.held_out(name, half)
    return treebanks.held_out(lang) if half == "test" else []


def to_tree(sentence: str) -> Tree:
    return next(conllu.read_trees(sentence, "Universal Dependencies"))


def over_words(sentence: str) -> Tree:
    """The tree with contractions taken apart, as many treebanks have them: "de el" for "del"."""
    return next(conllu.read_trees(sentence, "Universal Dependencies", as_words=True))


def to_tokens(sentence: str) -> tuple[list[str], list[bool]]:
    """The tokens, and whether a space follows each. No head, relation or tag is read."""
    return next(conllu.read_tokens(sentence, "Universal Dependencies"))


def write_sentences(path: Path, sentences: list[str]) -> Path:
    write_files(path.parent, {path.name: "".join(f"{x}\n\n" for x in sentences).encode()})
    return path


def _split(folder: Path, name: str, variable: str) -> list[str]:
    return read_text(find_files(folder, f"{name}.conllu", variable)[0]).strip().split("\n\n")
