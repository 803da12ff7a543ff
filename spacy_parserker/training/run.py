"""A run of ``spacy train`` that loses nothing.

``spacy train`` deletes its earlier models as it starts. So it works in a folder beside
the output, which also holds the checkpoint, and only a finished model is moved out.
"""

import hashlib
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from spacy.cli.train import train as spacy_train
from spacy.schemas import ConfigSchemaTraining
from spacy.util import load_config, load_model_from_config, registry, resolve_dot_names
from thinc.api import ConfigValidationError

from ..components.pipelines import check_language, choose_device
from ..documents.reading import Reading
from ..errors import ParserkerError, check_setting, first_line
from ..files import list_files
from ..model.parser import ParserModel
from .checkpoints import saved_step
from .readers import corpus_files


def train(config: Path, output: Path, overrides: dict[str, Any], gpu: int = -1) -> None:
    """Train, or go on with an unfinished run that had the same settings and text."""
    list_files([config])
    output = output.resolve()
    check_replaceable(output)
    settings = _checked_settings(config, overrides)
    choose_device(gpu >= 0, gpu)
    work = output.with_name(f"{output.name}.unfinished") / _run_name(settings)
    checkpoint = work / "checkpoint.safetensors"
    start = saved_step(checkpoint)
    if start:
        print(f"Resuming from step {start}.")
    resume = {
        "vars.start": start,
        "paths.checkpoint": str(checkpoint),
        # spaCy takes 0 to mean no limit. A step past the last has a learning rate of 0.
        "training.max_steps": max(settings["vars"]["steps"] - start, 1),
    }
    spacy_train(config, work, use_gpu=gpu, overrides=overrides | resume)

    # The saved config says how to train the model from its first step.
    saved = load_config(work / "model-last" / "config.cfg")
    saved["vars"]["start"], saved["paths"]["checkpoint"] = 0, None
    saved["training"]["max_steps"] = "${vars.steps}"
    # ``nlp.resume_training`` reads this section without filling in its variables.
    saved["training"]["optimizer"] = settings["training"]["optimizer"]
    if saved["components"].get("transformer", {}).get("model", {}).get("revision", "") is None:
        encoder = ParserModel.load(work / "model-last").encoder_id
        saved["components"]["transformer"]["model"]["revision"] = encoder.revision
    saved.to_disk(work / "model-last" / "config.cfg", interpolate=False)
    set_aside(output)
    (work / "model-last").rename(output)
    shutil.rmtree(work)
    if not any(work.parent.iterdir()):
        work.parent.rmdir()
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


def _checked_settings(config: Path, overrides: dict[str, Any]) -> dict[str, Any]:
    """Try out the settings and the corpora before anything is downloaded or written."""
    with explaining_config_errors(config):
        settings = load_config(config, overrides, interpolate=True)
        steps = settings["training"]["max_steps"]
        same = steps == settings["vars"]["steps"]
        check_setting("training.max_steps", steps, same, "${vars.steps}, and use --vars.steps")
        check_language(settings["nlp"]["lang"])
        nlp = load_model_from_config(settings, auto_fill=True)
        registry.resolve(nlp.config.interpolate()["training"], schema=ConfigSchemaTraining)  # type: ignore[arg-type]
        for corpus in resolve_dot_names(settings, ["corpora.train", "corpora.dev"]):
            next(corpus(nlp), None)
    return settings


def check_replaceable(output: Path) -> None:
    for folder in output, _previous(output):
        is_pipeline = (folder / "config.cfg").is_file() and (folder / "meta.json").is_file()
        if folder.exists() and not is_pipeline and (folder.is_file() or any(folder.iterdir())):
            raise ParserkerError(
                f"{folder} exists and is no spaCy pipeline. Move it, or choose another place "
                "with --vars.output."
            )


def set_aside(output: Path) -> None:
    """Keep the earlier pipeline, in place of the one before that."""
    if output.exists():
        shutil.rmtree(_previous(output), ignore_errors=True)
        output.rename(_previous(output))


def _previous(output: Path) -> Path:
    return output.with_name(f"{output.name}.previous")


def _run_name(settings: dict[str, Any]) -> str:
    digest = hashlib.sha256(json.dumps(settings, sort_keys=True).encode())
    reader = settings["corpora"]["train"]
    reading = Reading(
        reader.get("encoding", "utf-8"), reader.get("input_format"), reader.get("field", "text")
    )
    for file in corpus_files(Path(settings["paths"]["train"]), reading):
        digest.update(file.read_bytes())
    if source := settings.get("paths", {}).get("source"):
        digest.update(ParserModel.load(source).fingerprint.encode())
    return digest.hexdigest()[:12]
