"""How the shipped models en_labelled and en_labelled_small are trained."""

from pathlib import Path

from spacy_parserker.model.parser import ParserModel
from spacy_parserker.treebanks.penn import write_treebank
from spacy_parserker.trees.tree import Tree

from ..stages import Stages
from ..variables import ENCODER, Settings
from .mix import Corpora

FOLDER = Path("training/english")
LOG_EVERY = 12  # The log scores one dev tree in this many.
CALIBRATE_EVERY = 2  # The probabilities are fitted to one dev tree in this many.
# What each changes in tuned.cfg. The large one has low-rank updates to four of eight layers.
LARGE: Settings = {
    f"{ENCODER}.revision": "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    f"{ENCODER}.rate_factor": 0.4,
    f"{ENCODER}.save_encoder": False,
    "vars.steps": 1950,
    "training.dropout": 0.1,
    "training.eval_frequency": 150,
    "training.batcher.nodes": 700,
    "training.optimizer.learn_rate.rate": 0.0025,
    "training.optimizer.learn_rate.warmup": 0.08,
}
# The top three of four small layers are tuned whole.
SMALL: Settings = LARGE | {
    f"{ENCODER}.name": "sentence-transformers/all-MiniLM-L12-v2",
    f"{ENCODER}.revision": "a50ef00143b4d5391434df20ae11632588ac25be",
    f"{ENCODER}.layers": 4,
    f"{ENCODER}.frozen_layers": 1,
    f"{ENCODER}.rank": None,
    f"{ENCODER}.rate_factor": 0.15,
    "components.parserker.hidden_layers": 1,
    "components.parserker.hidden_width": 192,
    "vars.steps": 2200,
    "training.dropout": 0.05,
    "training.optimizer.learn_rate.rate": 0.003,
}


def train_large(stages: Stages, corpora: Corpora, seed: int) -> Path:
    """Train on the treebanks' own trees. Gives the pipeline's folder."""
    trees = write_treebank(FOLDER / "train.mrg", corpora.training_trees(seed), functions=True)
    return stages.train("tuned", trees, LARGE | _log_settings(corpora))


def train_small(stages: Stages, corpora: Corpora, seed: int, teacher: Path) -> Path:
    """Train on the same text. Gives the pipeline's folder.

    The teacher parses each sentence whose tree has no function tags, which is all of GUM and
    CRAFT. Elsewhere MASC's own trees are better than a teacher's, and cost nothing.
    """
    model = ParserModel.load(teacher, "fastest")
    path = FOLDER / f"taught-{model.fingerprint[:12]}-{seed}.mrg"
    if not path.exists():
        kept: list[Tree] = []
        untagged: list[Tree] = []
        for tree in corpora.training_trees(seed):
            (kept if any(x.functions for x in tree.phrases) else untagged).append(tree)
        taught = [tree.bracketed for tree in model.parse([tree.tokens for tree in untagged])]
        write_treebank(path, kept + taught, functions=True)
    return stages.train("tuned", path, SMALL | _log_settings(corpora))


def _log_settings(corpora: Corpora) -> Settings:
    trees = corpora.dev_trees()[::LOG_EVERY]
    return {"paths.dev": str(write_treebank(FOLDER / "log.mrg", trees))}
