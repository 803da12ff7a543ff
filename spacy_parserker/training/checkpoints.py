"""Checkpoints from which a run goes on exactly as if it had never stopped."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from spacy.language import Language
from spacy.util import registry

from ..errors import ParserkerError, check_setting, first_line
from ..files import replacing
from .logger import find_learner


@registry.callbacks("spacy-parserker.Checkpoints.v1")
def make_checkpoints(
    path: str | None, seed: int, every: int = 50, start: int = 0
) -> Callable[[Language, dict[str, Any]], None]:
    """A ``before_update`` callback. If ``start`` is past 0, it first restores ``path``."""
    check_setting("every", every, every >= 1, "1 or more")

    def before_update(nlp: Language, progress: dict[str, Any]) -> None:
        learner, step = find_learner(nlp), start + progress["step"]
        shims = {"parser:": learner.shim, "encoder:": learner.upstream.require_encoder().shim}
        codebook = learner.layer.codebook
        base = learner.upstream.require_encoder().encoder.base.fingerprint
        if path and start and step == start:
            with safetensors.safe_open(path, "pt") as file:
                if file.metadata().get("encoder") != base:
                    raise ParserkerError(
                        f"The checkpoint {path} is from another encoder or release. Delete that "
                        "file, and the run will start again from its first step."
                    )
            state = safetensors.torch.load(Path(path).read_bytes())
            for owner, shim in shims.items():
                own = {k.removeprefix(owner): x for k, x in state.items() if k.startswith(owner)}
                shim.restore_training_state(own)
            if codebook:
                codebook.record_codes(*state["codebook"])
            learner.step = start
        elif path and step and step % every == 0:
            state = {
                owner + key: x
                for owner, shim in shims.items()
                for key, x in shim.training_state().items()
            }
            if codebook:
                state["codebook"] = codebook.met.contiguous()
            with replacing(Path(path)) as scratch:
                scratch.write_bytes(
                    safetensors.torch.save(state, {"step": str(step), "encoder": base})
                )
        # Dropout, masks and views then depend on the step, and not on how it was reached.
        torch.manual_seed(seed * 1_000_003 + step)

    return before_update


def saved_step(path: Path) -> int:
    """The step that a checkpoint goes on from; 0 if there is none."""
    if not path.exists():
        return 0
    try:
        with safetensors.safe_open(path, "pt") as file:
            return int(file.metadata()["step"])
    except (KeyError, TypeError, ValueError, safetensors.SafetensorError) as error:
        raise ParserkerError(
            f"The checkpoint {path} is damaged ({first_line(error)}). Delete that file, and the "
            "run will start again from its first step."
        ) from error
