"""How the shipped models en_labelled and en_labelled_small are trained."""

from pathlib import Path

from spacy_parserker.treebanks.penn import write_treebank

from ..stages import Settings, Stages
from .mix import Corpora

FOLDER = Path("training/english")
LOG_EVERY = 12  # The log scores one dev tree in this many.


def train_large(stages: Stages, corpora: Corpora, seed: int) -> Path:
    """Train on the treebanks' own trees. Gives the pipeline's folder."""
    trees = write_treebank(FOLDER / "train.mrg", corpora.training_trees(seed), functions=True)
    return stages.train("en_labelled", trees, _log_settings(corpora))


def _log_settings(corpora: Corpora) -> Settings:
    trees = [tree for corpus in ("masc", "gum") for tree in corpora.held_out(corpus, "dev")]
    return {"paths.dev": str(write_treebank(FOLDER / "log.mrg", trees[::LOG_EVERY]))}
