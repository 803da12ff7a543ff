"""``train``: a model from a user's text or trees, with settings that suit them."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

import spacy
import torch
from thinc.api import get_torch_default_device
from tqdm import tqdm

from ..components.pipelines import check_language, choose_device
from ..documents.reading import Reading, is_treebank, read_documents
from ..encoders.download import download_base
from ..encoders.encoder import Encoder
from ..encoders.precision import check_precision
from ..errors import Option, ParserkerError, check_setting
from ..files import STDIN
from ..learning.course import Course
from ..learning.judging import judge_model
from ..learning.log import collapse_warning
from ..learning.loop import Progress, Schedule, count_nodes, fit, name_run, unfinished, warm_up
from ..learning.objectives import Contrastive, Lesson, Supervised
from ..learning.trainer import Trainer, make_network
from ..learning.views import Views
from ..model.catalogue import choose_default, find_folder, find_language
from ..model.parser import ParserModel
from ..trees.tree import Tree
from .cards import check_destination, save_model
from .readers import corpus_files, read_sentences

StrPath = str | os.PathLike[str]
Watch = Callable[[int, int], object]  # It is told of each step, and of how many there will be.
TUNED_TREES = 2000  # From this many trees on, the encoder's top four layers are tuned too.
TEXT_STEPS = 400


def train(
    data: StrPath,
    output: StrPath,
    *,
    source: StrPath | None = None,
    lang: str | None = None,
    dev: StrPath | None = None,
    steps: int | None = None,
    precision: str = "fastest",
    seed: int = 0,
    overwrite: bool = False,
    gpu: bool | None = None,
    progress: bool = True,
    encoding: str = "utf-8",
    input_format: str | None = None,
    field: str = "text",
    lines: bool = False,
    tokenized: bool = False,
    skip_bad_trees: bool = False,
    word_lemma: bool = False,
) -> Path:
    """Train on a file or a folder, and write a folder for the ``pretrained`` setting.

    Plain text trains a parser with codes, and a treebank one with categories.
    source: the model to start from. For a treebank it is by default the language's labelled one.
    dev: the trees to score on, in place of some of the treebank's own.
    """
    reading = Reading(encoding, input_format, field, lines, tokenized, skip_bad_trees, word_lemma)
    reading = replace(reading, check_spacing=not lang and not source)
    data, output, source = Path(data), Path(output), os.fspath(source) if source else None
    check_setting(Option("steps"), steps, steps is None or steps >= 1, "1 or more")
    check_setting(Option("seed"), seed, 0 <= seed < 2**32, "from 0 to 4294967295")
    check_precision(precision)
    if source:
        find_folder(source)
    check_destination(output, overwrite)
    check_language(lang := lang or find_language(source or "auto"))
    trees = _read_trees(data, reading)
    gold = _read_trees(Path(dev), replace(reading, input_format=None)) if dev else []
    check_setting(Option("dev"), str(dev), bool(gold or not dev), "a file or a folder of trees")
    choose_device(gpu)
    run = _Run(output, lang, steps, precision, seed, progress)
    if trees:
        source = source or choose_default(lang)
        print(f"{data} is a treebank, so this trains a labelled parser, starting from {source}.")
        model, facts = run.learn_trees(Course.divide(trees, gold, seed), source)
    else:
        print(f"{data} is plain text, so this trains a parser with codes and no categories.")
        sentences = read_sentences(spacy.blank(lang), data, reading)
        model, facts = run.learn_text([*map(Lesson, sentences)], gold, source)
    save_model(model, output, data, source, lang, facts)
    run.clear()
    print(f"Wrote {output}. Use it with --model {output}, or as the pretrained setting.")
    return output


def teach(
    course: Course, output: Path, source: str, lang: str, data: str, watch: Watch | None = None
) -> None:
    """Do as ``train`` does with a treebank, which the card calls ``data``.

    The scores are left in the ``course``.
    """
    run = _Run(output, lang, None, "fastest", 0, progress=False)
    run.watch = watch
    model, facts = run.learn_trees(course, source)
    save_model(model, output, Path(data), source, lang, facts)
    run.clear()


class _Run:
    """The settings of one call to ``train``. Each way to learn gives facts for the model's card."""

    watch: Watch | None = None

    def __init__(
        self, output: Path, lang: str, steps: int | None, precision: str, seed: int, progress: bool
    ) -> None:
        self.lang, self.steps, self.seed = lang, steps, seed
        self.precision, self.progress, self.work = precision, progress, unfinished(output)

    def learn_trees(self, course: Course, source: str) -> tuple[ParserModel, list[str]]:
        model, views = self._load(source), Views(str(self.work / "views"), 0.0, self.precision)
        name = name_run(course.lessons, model, self.steps, self.seed, len(course.held_out))
        self.checkpoint = self.work / name
        course.begin(model, views, self.lang)
        if len(course.lessons) >= TUNED_TREES:
            model.encoder.unfreeze_above(max(model.encoder.layers - 4, 0), rank=16)
        torch.manual_seed(self.seed)
        objective = Supervised(arcs=float(course.teaches_arcs(model)))
        objective.prepare(model.network, course.lessons + course.rehearsal)
        trainer = Trainer(model, objective, views, 0.33)
        schedule = course.plan(self.steps, self.seed)
        with self._show_progress(schedule) as report:
            course.run(trainer, schedule, self.checkpoint, report)
        learnt = f"It learnt from {len(course.lessons)} trees, for {len(schedule.rates)} steps."
        return model, [learnt, f"{len(course.held_out)} were held out.", course.describe_scores()]

    def learn_text(
        self, lessons: list[Lesson], gold: list[Tree], source: str | None
    ) -> tuple[ParserModel, list[str]]:
        """The paper's training, as ``cpu.cfg`` has it. Gold trees choose nothing here."""
        start = self._load(source) if source else None
        if start and start.network.book:
            raise ParserkerError(
                f"Plain text would make {source} forget its categories. Give a treebank, or leave ",
                Option("source"),
                " out.",
            )
        views = Views(str(self.work / "views"), 0.15, self.precision, count=2)
        torch.manual_seed(self.seed)
        model = start or self._make_model(views, lessons)
        batches = sum(map(count_nodes, lessons)) / Schedule.nodes
        steps = self.steps or min(max(round(20 * batches), 100), TEXT_STEPS)
        objective = Contrastive(temperature=0.007, prior=0.0 if source else 8.0, steps=steps)
        schedule = Schedule([*islice(warm_up(0.001, steps), steps)], seed=self.seed, every=50)
        self.checkpoint = self.work / name_run(lessons, model, steps, self.seed)
        judging = Views(str(self.work / "views"), 0.0, self.precision)
        before = judge_model(model, judging, gold) if gold else 0.0
        with self._show_progress(schedule) as report:
            for step in fit(Trainer(model, objective, views), lessons, schedule, self.checkpoint):
                report(step)
                if step.step == steps and (warning := collapse_warning(step.health)):
                    tqdm.write(warning)
        facts = [f"It learnt from {len(lessons)} sentences and no tree, for {steps} steps."]
        if gold:
            after = judge_model(model, judging, gold)
            scores = f"{100 * before:.1f} before, and {100 * after:.1f} after."
            facts.append(f"Unlabelled F1 on {len(gold)} trees: {scores}")
            print(facts[-1] + " It got no better." * (after <= before))
        return model, facts

    def _load(self, source: str) -> ParserModel:
        return ParserModel.load(source, self.precision).to(get_torch_default_device())

    def _make_model(self, views: Views, lessons: list[Lesson]) -> ParserModel:
        """A new network, on the encoder of the shipped model that had no treebank."""
        name, revision, layers, *_ = ParserModel.load(
            "en" if self.lang == "en" else "xx"
        ).encoder_id
        encoder = Encoder(download_base(name, revision, layers)).to(get_torch_default_device())
        model = ParserModel(make_network(encoder, views, lessons, 16, 1), encoder.identity)
        return model.on_encoder(encoder, self.precision)

    @contextmanager
    def _show_progress(self, schedule: Schedule) -> Iterator[Callable[[Progress], object]]:
        with tqdm(total=len(schedule.rates), unit=" steps", disable=not self.progress) as bar:

            def report(progress: Progress) -> None:
                if self.watch:
                    self.watch(progress.step, len(schedule.rates))
                if progress.score is not None:
                    bar.set_postfix_str(f"F1 {100 * progress.score:.1f}", refresh=False)
                bar.update(progress.step - bar.n)
                if bar.n == bar.total:
                    bar.close()

            yield report

    def clear(self) -> None:
        """Delete this run's files. Runs with other settings may have checkpoints beside them."""
        shutil.rmtree(self.work / "views", ignore_errors=True)
        self.checkpoint.unlink(missing_ok=True)
        with suppress(OSError):
            self.work.rmdir()


def _read_trees(path: Path, reading: Reading) -> list[Tree]:
    """A corpus's trees. If it has any, its files of plain text are passed over."""
    check_setting("data", "-", path != STDIN and not path.is_fifo(), "a file or a folder")
    files = corpus_files(path, reading)
    banks = [file for file in files if is_treebank(file, reading)]
    if banks and len(banks) < len(files):
        print(f"Passing over {len(files) - len(banks)} files in {path} that are not trees.")
    documents = (
        x for file in banks for x in read_documents(file, replace(reading, keep_trees=True))
    )
    trees = [tree for document in documents for tree in document.trees]
    if banks and not trees:
        raise ParserkerError(f"There is no tree with a word in {path}. Check the path.")
    return trees
