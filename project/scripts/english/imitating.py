"""The second stage of en_labelled_small: it learns en_labelled's trees, arcs and vectors."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

import spacy
import torch
from torch import Tensor, nn
from torch.nn.functional import mse_loss

from spacy_parserker.documents.reading import Reading
from spacy_parserker.learning.judging import AT_ONCE
from spacy_parserker.learning.loop import Schedule
from spacy_parserker.learning.objectives import Lesson, Outcome, Supervised
from spacy_parserker.learning.trainer import Trainer, keep_trainable
from spacy_parserker.learning.views import Views
from spacy_parserker.model.heads.arcs import list_relations
from spacy_parserker.model.network import Network
from spacy_parserker.model.parser import ParserModel
from spacy_parserker.model.sentence import Sentence
from spacy_parserker.model.vectors import Vectors
from spacy_parserker.training.readers import read_sentences
from spacy_parserker.trees.tree import Tree

from ..assets import find_files
from ..languages.ud import Varied
from ..second_stage import SecondStage, relearn_labels
from .heads import learn_inversions, read_ewt
from .mix import MAX_TOKENS, Corpora
from .names import learn_names

SPEECHES = 9000  # Sentences of the State of the Union addresses.
EPOCHS, FROZEN_LAYERS = 2.6, 1
IMITATION = 1.5  # The weight of the squared error of the teacher's vectors.


def imitate(
    stage: SecondStage, corpora: Corpora, varied: Varied, speeches: Path, teacher: Path
) -> None:
    """EWT keeps its own arcs. All else that the student learns is the teacher's."""
    model, ewt = stage.model, read_ewt(varied.training("en_ewt"))
    arcs = {tree.tokens: tree.arcs for tree in ewt}
    trees = corpora.training_trees(stage.seed)
    text = [*arcs, *(tree.tokens for tree in trees)]
    text += _read_speeches(speeches, Random(stage.seed))
    sentences = [Sentence(tokens) for tokens in text if len(tokens) <= MAX_TOKENS]
    large = ParserModel.load(teacher, "fastest").to(model.device)
    lessons, wanted = [], {}
    for sentence, tree, vectors in _teach(large, stage.views, [x for x in sentences if x.words]):
        tree = tree.with_phrases(x for x in tree.phrases if x.label)
        lessons.append(Lesson(sentence, replace(tree, arcs=arcs.get(tree.tokens, tree.arcs))))
        wanted[sentence] = vectors
    relearn_labels(network := model.network, lessons, width=64)
    relations = list_relations(x.tree for x in lessons if x.tree)
    network.add_head("arcs", relations=relations, hidden=160, layers=1, width=64).drop = 0.0
    network.shared.add_capitals()
    stage.tune(FROZEN_LAYERS, rank=None)
    # The trainer finds this layer in the network. It is no head, and is not saved.
    widths = network.shared.word_width, large.network.shared.word_width
    network.imitating = nn.Linear(*widths)
    network.to(model.device)
    trainer = Trainer(model, _Imitation(wanted), stage.views, rate_factor=0.17)
    dev = corpora.dev_trees()[::12] + read_ewt(varied.held_out("en_ewt", "dev")[::6])
    stage.run(trainer, keep_trainable(lessons), EPOCHS, Schedule([0.002], 900, dropout=0.0), dev)
    del network.imitating
    model.encoder.frozen_layers = model.encoder.layers
    learn_inversions(stage, trees, dev)
    learn_names(stage, trees, dev)


class _Imitation(Supervised):
    """A teacher's vector for a word says far more than its tree does (Sun et al. 2019)."""

    def __init__(self, wanted: dict[Sentence, Tensor]) -> None:
        super().__init__(hashing=0.0, arcs=0.6)
        self.wanted = wanted

    def measure(
        self, network: Network, views: list[Vectors], lessons: Sequence[Lesson], step: int
    ) -> Outcome:
        outcome = super().measure(network, views, lessons, step)
        found = network.get_submodule("imitating")(views[0].words)
        wanted = torch.cat([self.wanted[lesson.sentence] for lesson in lessons]).to(found)
        return outcome._replace(loss=outcome.loss + IMITATION * mse_loss(found, wanted))


def _teach(
    teacher: ParserModel, views: Views, sentences: list[Sentence]
) -> Iterator[tuple[Sentence, Tree, Tensor]]:
    """Each sentence, with the teacher's tree and its vectors for the words."""
    network = teacher.network
    assert network.book
    network.book.calibration = None  # The probabilities are not needed.
    for first in range(0, len(sentences), AT_ONCE):
        batch = sentences[first : first + AT_ONCE]
        encoded = torch.cat(views.read_clean(teacher.encoder, [x.tokens for x in batch]))
        with torch.no_grad():
            vectors = network.shared(batch, encoded.to(teacher.device))
            trees = network.parse_vectors(vectors)
        yield from zip(batch, trees, vectors.words.half().cpu().split(vectors.lengths), strict=True)


def _read_speeches(folder: Path, rng: Random) -> list[tuple[str, ...]]:
    if (archive := folder / "state_union.zip").is_file() and not (folder / "state_union").is_dir():
        shutil.unpack_archive(archive, folder)
    nlp, reading = spacy.blank("en"), Reading("latin-1")
    files = find_files(folder / "state_union", "[12]*.txt", "speeches")
    found = [
        (*x.tokens,) for file in files for x in read_sentences(nlp, file, reading, range(8, 51))
    ]
    return rng.sample(found, min(SPEECHES, len(found)))
