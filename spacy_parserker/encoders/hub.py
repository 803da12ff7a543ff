"""Files from the Hugging Face Hub. A pinned model that is in the cache costs no request."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from safetensors import SafetensorError

from ..errors import ParserkerError, first_line


def fetch_file(name: str, revision: str | None, file: str) -> Path | None:
    """One of a model's files, or None if it has no such file. ``name`` may be a folder."""
    if Path(name).is_dir():
        return Path(name, file) if Path(name, file).is_file() else None
    from huggingface_hub import errors, hf_hub_download, try_to_load_from_cache

    if is_commit(revision) and (known := try_to_load_from_cache(name, file, revision=revision)):
        return Path(known) if isinstance(known, str) else None  # Or it is known to be missing.
    try:
        return Path(hf_hub_download(name, file, revision=revision))
    except errors.LocalEntryNotFoundError:  # The Hub was not reached.
        raise
    except errors.EntryNotFoundError:
        return None


def find_cached_commit(name: str, revision: str | None) -> str | None:
    """The commit that a branch had when it was last downloaded, if it ever was."""
    if Path(name).is_dir() or is_commit(revision):
        return None
    from huggingface_hub import try_to_load_from_cache

    with suppress(ValueError):  # It is no name of a model.
        if isinstance(known := try_to_load_from_cache(name, "config.json", revision=revision), str):
            return Path(known).parent.name
    return None


def load_cache_first(kind: Any, name: str | None, needs: str, **settings: Any) -> Any:
    """Load a class of transformers, with no request if the cache has the file that it ``needs``."""
    if name and is_commit(revision := settings.get("revision")) and not Path(name).is_dir():
        from huggingface_hub import try_to_load_from_cache

        if isinstance(known := try_to_load_from_cache(name, needs, revision=revision), str):
            with suppress(OSError):
                return kind.from_pretrained(Path(known).parent, **settings)
    return kind.from_pretrained(name, **settings)


def is_commit(revision: str | None) -> bool:
    return bool(re.fullmatch("[0-9a-f]{40}", revision or ""))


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
