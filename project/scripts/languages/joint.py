"""The second stage of xx_labelled: phrases, function tags and arcs together, in 36 languages."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from spacy_parserker.learning.loop import Schedule
from spacy_parserker.learning.objectives import Lesson, Supervised
from spacy_parserker.learning.trainer import keep_trainable
from spacy_parserker.model.heads.arcs import list_relations
from spacy_parserker.treebanks.conllu import find_unstated
from spacy_parserker.trees.tree import Tree

from ..second_stage import ArcTrainer, Replaying, SecondStage, relearn_labels
from .tokenizing import over_spacy_tokens
from .ud import LANGUAGES, VARIED, Treebanks, Varied, over_words

WORDS, PASSES = 28_000, 2  # A language has so many words, but no sentence more often than this.
MOST_TOKENS = 70
FROZEN_LAYERS = 4
# PUD's Korean and Thai follow other conventions than the treebanks that are used for them.
WITHOUT_PUD = {"ko", "th"}
# Other subtypes are one treebank's own, and are dropped.
SUBTYPES = {
    "acl:relcl", "advmod:neg", "aux:pass", "compound:lvc", "compound:prt", "csubj:pass",
    "expl:pass", "expl:pv", "nmod:poss", "nsubj:pass", "obl:agent", "obl:arg",
}  # fmt: skip


def learn_languages(stage: SecondStage, treebanks: Treebanks, varied: Varied) -> list[Tree]:
    """Train, and give held-out trees to calibrate on."""
    model, trees = stage.model, _draw_all(treebanks, varied, stage.seed)
    lessons = keep_trainable([*map(Lesson.from_tree, trees)])
    relearn_labels(model.network, lessons, width=96)
    model.network.add_head("arcs", relations=list_relations(trees), layers=3)
    stage.tune(FROZEN_LAYERS, rank=16)
    dev = [over_words(x) for name in VARIED for x in varied.held_out(name, "dev")[:24]]
    trainer = Replaying(model, Supervised(), stage.views, rate_factor=0.5, times=2)
    stage.run(trainer, lessons, 1, Schedule([0.0018], nodes=720, dropout=0.1), dev[::5])
    return dev


def finish_arcs(stage: SecondStage, treebanks: Treebanks, varied: Varied, dev: list[Tree]) -> None:
    """The arcs alone learn on, over the finished encoder, with a new draw of the sentences."""
    lessons = keep_trainable([*map(Lesson.from_tree, _draw_all(treebanks, varied, stage.seed + 1))])
    trainer = ArcTrainer(stage.model, Supervised(), stage.views)
    stage.run(trainer, lessons, 3, Schedule([0.0006], nodes=1400, dropout=0.25), dev)


def _draw_all(treebanks: Treebanks, varied: Varied, seed: int) -> list[Tree]:
    rng = Random(seed)
    return [x for lang, own in _gather(treebanks, varied).items() for x in _draw(lang, own, rng)]


def _gather(treebanks: Treebanks, varied: Varied) -> dict[str, list[list[str]]]:
    """Each language's treebanks. Half of PUD, which the first stage read, follows any other."""
    found = {name[:2]: [varied.training(name)] for name in VARIED}
    found["zh"] = [treebanks.simplified()]
    for lang in sorted(set(LANGUAGES) - WITHOUT_PUD):
        news = treebanks.training(lang)
        found[lang] = [*found[lang], news[::2]] if lang in found else [news]
    return found


def _draw(lang: str, treebanks: list[list[str]], rng: Random) -> Iterator[Tree]:
    """One sentence in four is over spaCy's tokens. Chinese has a second share, of characters."""
    order: list[tuple[str, frozenset[str]]] = []
    for own in treebanks:
        unstated = find_unstated("\n".join(own))
        order += ((sentence, unstated) for sentence in rng.sample(own, len(own)))
    if lang == "zh":  # One treebank is in simplified characters, and the other in traditional.
        rng.shuffle(order)
    left = WORDS * (2 if lang == "zh" else 1)
    for sentence, unstated in order * PASSES:
        is_tokenized = rng.random() < (0.5 if lang == "zh" else 0.25)
        tree = over_spacy_tokens(sentence, lang) if is_tokenized else over_words(sentence)
        if len(tree.tokens) <= MOST_TOKENS and tree.arcs:
            relations = (x if x in SUBTYPES else x.partition(":")[0] for x in tree.arcs.relations)
            yield replace(tree, arcs=tree.arcs._replace(relations=(*relations,), unstated=unstated))
            if (left := left - len(tree.tokens)) < 0:
                return
