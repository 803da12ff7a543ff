"""Files from the Hugging Face Hub. A pinned model that is in the cache costs no request."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from safetensors import SafetensorError

from ..errors import ParserkerError, first_line


def fetch_file(name: str, revision: str | None, file: str) -> Path | None:
    """One of a model's files, or None if it has no such file. ``name`` may be a folder."""
    if Path(name).is_dir():
        return Path(name, file) if Path(name, file).is_file() else None
    from huggingface_hub import errors, hf_hub_download

    if known := _look_up(name, revision, file):
        return Path(known) if isinstance(known, str) else None
    try:
        return Path(hf_hub_download(name, file, revision=revision))
    except errors.LocalEntryNotFoundError:  # The Hub was not reached.
        raise
    except errors.EntryNotFoundError:
        return None


def load_cache_first(kind: Any, name: str | None, needs: str, **settings: Any) -> Any:
    """Load a class of transformers, with no request if the cache has the file that it ``needs``.

    Left to itself, transformers asks the Hub even about a commit, and fails if it gets no answer.
    """
    known = _look_up(name, settings.get("revision"), needs)
    return kind.from_pretrained(Path(known).parent if isinstance(known, str) else name, **settings)


def _look_up(name: str | None, revision: str | None, file: str) -> object:
    """A commit's file in the cache: its path, a mark that the commit lacks it, or else None."""
    if not name or Path(name).is_dir() or not re.fullmatch("[0-9a-f]{40}", revision or ""):
        return None
    from huggingface_hub import try_to_load_from_cache

    return try_to_load_from_cache(name, file, revision=revision)


@contextmanager
def reporting_failed_download(what: str) -> Iterator[None]:
    """Turn a failure to fetch or read a model into one line."""
    try:
        yield
    except ParserkerError:
        raise
    except Exception as error:
        # The Hub's client lets through the errors of whichever HTTP library it is built on.
        is_network = type(error).__module__.startswith(("http", "huggingface_hub"))
        if not is_network and not isinstance(
            error, OSError | KeyError | ValueError | SafetensorError
        ):
            raise
        raise ParserkerError(
            f"Cannot load {what}: {first_line(error)}. Check its name and the network, and try "
            "again. For a machine with no network, run `parserker download` where there is one, "
            "or load a pipeline that nlp.to_disk saved."
        ) from error
