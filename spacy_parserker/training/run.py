"""Training the pipeline of a config, by the same loop as ``parserker train``.

Unlike ``spacy train``, it goes on after an interruption, and deletes nothing until it is done.
"""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.schemas import ConfigSchemaTraining
from spacy.training import Example
from spacy.util import load_config, load_model_from_config, registry, resolve_dot_names
from thinc.api import Config, ConfigValidationError, fix_random_seed

from ..components.pipelines import check_language, choose_device
from ..components.transformer import read_adam
from ..errors import Option, ParserkerError, check_setting, first_line
from ..files import list_files, replacing
from ..learning.course import Course
from ..learning.judging import judge_model
from ..learning.log import Log
from ..learning.loop import Schedule, fit, name_run, unfinished
from ..learning.objectives import Supervised
from ..learning.trainer import keep_trainable
from ..trees.tree import Tree
from .component import find_trainable, read_lessons
from .readers import make_example


def train(
    config: Path, output: Path, overrides: dict[str, Any], gpu: int = -1, suit_data: bool = False
) -> None:
    """Train, or go on with an unfinished run that had the same settings and text.

    A treebank and a model to start from make a ``Course``, as in ``parserker train``.
    suit_data: let that choose the rates, and the steps unless ``overrides`` gives them.
    """
    list_files([config])
    check_replaceable(output := output.resolve())
    choose_device(gpu >= 0, gpu)
    with explaining_config_errors(config):
        written = load_config(config, overrides)
        check_language(written["nlp"]["lang"])
        nlp = load_model_from_config(written, auto_fill=True)
        settings = nlp.config.interpolate()
        schedule = _read_schedule(settings)
        corpora = resolve_dot_names(settings, ["corpora.train", "corpora.dev"])
    examples, dev = ([*corpus(nlp)] for corpus in corpora)
    fix_random_seed(schedule.seed)
    parser, gold, course = find_trainable(nlp), _list_trees(dev), None
    if (source := settings["paths"].get("source")) and isinstance(parser.objective, Supervised):
        course = Course.divide(_list_trees(examples), gold, schedule.seed)
        model, views = parser.load_source(source)
        course.begin(model, views, str(nlp.lang))
        parser.objective.arcs *= course.teaches_arcs(model)
        examples = [make_example(nlp, x.tree) for x in course.lessons + course.rehearsal if x.tree]
        schedule = (
            course.plan(overrides.get("vars.steps"), schedule.seed) if suit_data else schedule
        )
    nlp.initialize(lambda: examples)
    trainer, lessons = parser.trainer, keep_trainable(read_lessons(examples))
    checkpoint = unfinished(output) / name_run(lessons, trainer.model, settings.to_str(), suit_data)
    log = Log(parser.objective.prior_steps)
    if course:
        course.run(trainer, schedule, checkpoint, log)
    else:
        judge = partial(judge_model, trainer.model, trainer.views, gold) if gold else None
        for progress in fit(trainer, lessons, schedule, checkpoint, judge):
            log(progress)
    # ``nlp.resume_training`` reads this section without filling in its variables.
    nlp.config["training"]["optimizer"] = settings["training"]["optimizer"]
    for component in parser.upstream.find_encoders():
        nlp.get_pipe_config(component)["model"]["revision"] = trainer.model.encoder_id.revision
    save_pipeline(nlp, output)
    checkpoint.unlink()
    with suppress(OSError):  # Runs with other settings may have checkpoints there.
        checkpoint.parent.rmdir()


def _list_trees(examples: list[Example]) -> list[Tree]:
    return [lesson.tree for lesson in read_lessons(examples) if lesson.tree]


def save_pipeline(nlp: Language, output: Path) -> None:
    """Write a pipeline. The one that was there is kept, in place of the one before that."""
    with replacing(output) as scratch:
        nlp.to_disk(scratch)
        if output.exists():
            shutil.rmtree(_previous(output), ignore_errors=True)
            output.rename(_previous(output))
    print(f"The trained pipeline is in {output}.")


@contextmanager
def explaining_config_errors(config: Path) -> Iterator[None]:
    """Turn spaCy's page about a bad config into one line."""
    try:
        yield
    except ConfigValidationError as error:
        problems = [f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors or []]
        raise ParserkerError(
            f"Bad setting ({'; '.join(problems) or first_line(error)}). "
            f"See {config} for the settings' names and types."
        ) from error


def _read_schedule(settings: Config) -> Schedule:
    """The loop makes its own batches and checkpoints, so it needs no more of those sections."""
    section, steps = dict(settings["training"]), settings["training"]["max_steps"]
    same = steps == settings.get("vars", {}).get("steps", steps)
    check_setting("training.max_steps", steps, same, "${vars.steps}, and use --vars.steps")
    batcher = {key: x for key, x in section["batcher"].items() if key != "start"}
    section |= {"batcher": batcher, "before_update": None}
    optimizer = registry.resolve(section, schema=ConfigSchemaTraining)["optimizer"]  # type: ignore[arg-type]
    rates = []
    for _ in range(steps):
        rates.append(optimizer.learn_rate)
        optimizer.step_schedules()
    nodes, every = batcher.get("nodes", Schedule.nodes), section["eval_frequency"]
    seed, adam = section["seed"], read_adam(optimizer)
    return Schedule(rates, nodes, section["dropout"], seed, every, adam=adam)


def check_replaceable(output: Path) -> None:
    for folder in output, _previous(output):
        is_pipeline = (folder / "config.cfg").is_file() and (folder / "meta.json").is_file()
        if folder.exists() and not is_pipeline and (folder.is_file() or any(folder.iterdir())):
            raise ParserkerError(
                f"{folder} exists and is no spaCy pipeline. Move it, or choose another place with ",
                Option("output"),
                ".",
            )


def _previous(output: Path) -> Path:
    return output.with_name(f"{output.name}.previous")
