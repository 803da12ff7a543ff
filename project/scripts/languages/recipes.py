"""How xx_labelled, xx and zh are made. Each function gives the trained pipeline."""

import random
from collections.abc import Iterator
from pathlib import Path

import torch

from spacy_parserker.learning.views import Views
from spacy_parserker.model.sentence import Sentence
from spacy_parserker.training.teachers.gaps import make_punctuation_teacher
from spacy_parserker.training.teachers.model import ModelTeacher
from spacy_parserker.training.teachers.vectors import make_cohesion_teacher
from spacy_parserker.training.teachers.vote import best_trees
from spacy_parserker.treebanks.penn import read_treebank, write_treebank
from spacy_parserker.trees.tree import Tree, in_characters

from .. import assets
from ..english.masc import masc_files, read_masc
from ..stages import IMITATING, Stages
from ..variables import CASED, ENCODER, Settings
from .penn import make_universal
from .teachers import score_by_leaning, score_by_translation
from .tokenizing import over_spacy_tokens
from .ud import LANGUAGES, PARALLEL, Treebanks, over_words, to_tokens, write_sentences

FOLDER = Path("training/languages")
MULTILINGUAL: Settings = {
    "nlp.lang": "xx",
    f"{ENCODER}.name": "FacebookAI/xlm-roberta-base",
    f"{ENCODER}.revision": "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
    f"{ENCODER}.layers": 8,
    f"{ENCODER}.precision": "fastest",
    f"{ENCODER}.mask_rate": 0.0,
    f"{ENCODER}.save_encoder": False,
}
CHINESE: Settings = {
    "nlp.lang": "zh",
    f"{ENCODER}.name": "google-bert/bert-base-chinese",
    f"{ENCODER}.revision": "8f23c25b06e129b6c986331a13d8d025a92cf0ea",
    f"{ENCODER}.precision": "fastest",
}
STUDENT: Settings = IMITATING | {
    "components.parserker.hidden_layers": 1,
    "components.parserker.hidden_width": 256,
}
ENGLISH_TREES = 1200  # From each of GUM and MASC.
MOST_TOKENS = 60
TUNING: Settings = {"vars.steps": 2000, "training.batcher.nodes": 600, "training.dropout": 0.1}


def make_xx_labelled(stages: Stages, treebanks: Treebanks, gum: Path, masc: Path) -> Path:
    trees = [*_converted_trees(treebanks), *_english_trees(gum, masc)]
    short = (tree for tree in trees if len(tree.tokens) <= MOST_TOKENS)
    corpus = write_treebank(FOLDER / "labelled.mrg", short)
    return stages.train("tuned", corpus, MULTILINGUAL | TUNING)


def make_xx(stages: Stages, treebanks: Treebanks, gum: Path, en: Path) -> Path:
    """A first student learns en's trees of English, and then helps to teach the other languages."""
    by_en = {"vars.precision": "fastest", "model.mask_rate": 0.0, "corpora.train.max_words": 40}
    english = stages.teach("imitate", assets.gum_split(gum, "train"), en, by_en)
    first = stages.train("distil", english, MULTILINGUAL | STUDENT | {"vars.steps": 400})
    views = Views(stages.settings["paths.cache"], 0.0, "fastest")
    trees = _translated_trees(treebanks, *(ModelTeacher(str(x), views) for x in (en, first)))
    corpus = write_treebank(FOLDER / "taught.mrg", [*read_treebank([english])[::3], *trees])
    return stages.train("distil", corpus, MULTILINGUAL | STUDENT | {"vars.steps": 700})


def make_zh(stages: Stages, treebanks: Treebanks) -> Path:
    """The workflow's three stages, with every third taught tree given over characters too."""
    text = write_sentences(FOLDER / "zh.conllu", treebanks.simplified() + treebanks.training("zh"))
    first = stages.train("cpu", text, CASED | CHINESE)
    taught = read_treebank([stages.teach("teachers-any", text, first, {"nlp.lang": "zh"})])
    corpus = write_treebank(FOLDER / "zh.mrg", [*taught, *map(in_characters, taught[::3])])
    return stages.distil(corpus, first, {"vars.steps": 400, f"{ENCODER}.save_encoder": False})


def _translated_trees(
    treebanks: Treebanks, en: ModelTeacher, first: ModelTeacher
) -> Iterator[Tree]:
    """The teachers' trees for the parallel text. A language has every other sentence of it."""

    def read(lang: str) -> list[Sentence]:
        return [Sentence(to_tokens(x)[0]) for x in treebanks.training(lang)]

    english = read("en")
    phrases = en(english)
    for number, lang in enumerate(PARALLEL):
        if lang == "en":
            continue
        text, part = read(lang), slice(None) if lang == "zh" else slice(number % 2, None, 2)
        sentences = text[part]
        votes = [
            (1.0, score_by_translation(sentences, english[part], phrases[part], first)),
            (1.0, score_by_leaning(text)[part]),
            (0.3, first(sentences)),
            (0.5, make_cohesion_teacher(first)(sentences)),
            (1.0, make_punctuation_teacher(0.0, 0.0, 0.0, inside=-0.15)(sentences)),
        ]
        totals = [torch.stack([w * x[i] for w, x in votes]).sum(0) for i in range(len(sentences))]
        trees = best_trees(sentences, totals)
        yield from trees
        if lang == "zh":
            yield from map(in_characters, trees[::4])


def _converted_trees(treebanks: Treebanks) -> Iterator[Tree]:
    """Sentences have words and spaCy's tokens in turn. English is left to its own treebanks.

    Every Chinese sentence comes over spaCy's characters, as word edges take longer to learn.
    """
    for lang in (lang for lang in LANGUAGES if lang != "en"):
        sentences = treebanks.training(lang) + (treebanks.simplified() if lang == "zh" else [])
        for i, sentence in enumerate(sentences):
            if i % 2 or lang == "zh":
                yield over_spacy_tokens(sentence, lang)
            if not i % 2:
                yield over_words(sentence)


def _english_trees(gum: Path, masc: Path) -> Iterator[Tree]:
    files = {split: masc_files(masc, split) for split in ("train", "dev", "test")}
    held_out = {tree.tokens for tree in read_masc(files["dev"] + files["test"])}
    for trees in read_treebank([assets.gum_split(gum, "train")]), read_masc(files["train"][::4]):
        usable = [tree for tree in make_universal(trees) if tree.tokens not in held_out]
        yield from random.Random(0).sample(usable, min(len(usable), ENGLISH_TREES))
