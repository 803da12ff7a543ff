"""How the shipped models en_labelled and en_labelled_small are trained."""

from pathlib import Path

from spacy_parserker.model.parser import ParserModel
from spacy_parserker.treebanks.penn import write_treebank
from spacy_parserker.trees.tree import Tree

from ..stages import Settings, Stages
from .mix import Corpora

FOLDER = Path("training/english")
LOG_EVERY = 12  # The log scores one dev tree in this many.
CALIBRATE_EVERY = 2  # The probabilities are fitted to one dev tree in this many.


def train_large(stages: Stages, corpora: Corpora, seed: int) -> Path:
    """Train on the treebanks' own trees. Gives the pipeline's folder."""
    trees = write_treebank(FOLDER / "train.mrg", corpora.training_trees(seed), functions=True)
    return stages.train("en_labelled", trees, _log_settings(corpora))


def train_small(stages: Stages, corpora: Corpora, seed: int, teacher: Path) -> Path:
    """Train on the same text. Gives the pipeline's folder.

    The teacher parses each sentence whose tree has no function tags, which is all of GUM and
    CRAFT. Elsewhere MASC's own trees are better than a teacher's, and cost nothing.
    """
    model = ParserModel.load(teacher)
    model.precision = "fastest"
    path = FOLDER / f"taught-{model.fingerprint[:12]}-{seed}.mrg"
    if not path.exists():
        kept: list[Tree] = []
        untagged: list[Tree] = []
        for tree in corpora.training_trees(seed):
            (kept if any(x.functions for x in tree.phrases) else untagged).append(tree)
        taught = [parse.tree() for parse in model.parse([tree.tokens for tree in untagged])]
        write_treebank(path, kept + taught, functions=True)
    return stages.train("en_labelled_small", path, _log_settings(corpora))


def _log_settings(corpora: Corpora) -> Settings:
    trees = corpora.dev_trees()[::LOG_EVERY]
    return {"paths.dev": str(write_treebank(FOLDER / "log.mrg", trees))}
