"""An index's folder during a run: claimed by that run alone, and left tidy however it ends."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ..errors import ParserkerError
from ..files import write_files
from ..weight_files import digest
from .manifest import LOCK, MODEL, PENDING, SHARDS, Manifest, is_index, shard_path
from .shard_files import compute_checksum


@contextmanager
def claim_folder(folder: Path, manifest: Manifest, overwrite: bool) -> Iterator[Manifest]:
    """Hold a folder for one run. One that another run holds, or that has other data, is refused.

    This gives the manifest of the index that is there, or else the new one.
    """
    others = folder.is_file() or any(not path.name.startswith(".") for path in folder.glob("*"))
    if others and not is_index(folder):
        raise ParserkerError(f"{folder} exists and is no index. Name a new folder.")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(folder / LOCK).acquire(timeout=0)
    except Timeout:
        raise ParserkerError(
            f"Another run of `parserker index` is writing {folder}. Wait for it to end."
        ) from None
    with held:
        old = Manifest.read(folder) if is_index(folder) else None
        if old and not overwrite:
            _check_same_job(folder, old, manifest)
        _remove_scratch(folder)  # A crash may have left some.
        try:
            if not old or old.shards is None:
                manifest.write(folder)
            yield old or manifest
        finally:
            _remove_scratch(folder)


def finish_folder(folder: Path, manifest: Manifest, model_files: dict[str, bytes]) -> None:
    """Make the manifest's shards and model the index, and only then remove those it had before."""
    old = {path.name: path.read_bytes() for path in folder.glob(f"{MODEL}/[!.]*")}
    if old not in ({}, model_files):  # The old index needs its model until the manifest is written.
        hashes = [*map(compute_checksum, model_files.values())]
        manifest.model_folder = f"{MODEL}-{digest(hashes).hex()[:16]}"
    write_files(folder / manifest.model_folder, model_files)
    manifest.write(folder)
    kept = {shard_path(folder, name) for name in manifest.shards or ()}
    for path in {*folder.glob(f"{SHARDS}/*.parquet")} - kept:
        path.unlink()
    models = {*folder.glob(MODEL), *folder.glob(f"{MODEL}-{'[0-9a-f]' * 16}")}
    for path in models - {folder / manifest.model_folder}:
        shutil.rmtree(path)


def _check_same_job(folder: Path, old: Manifest, new: Manifest) -> None:
    same = (old.fingerprint, old.inputs) == (new.fingerprint, new.inputs)
    same &= old.reading is None or (old.reading, old.lang) == (new.reading, new.lang)
    if not same and any(folder.glob(f"{SHARDS}/*.parquet")):
        raise ParserkerError(
            f"{folder} is an index of other input, or by another model, or with other options. "
            "Choose another folder, or add --overwrite."
        )


def _remove_scratch(folder: Path) -> None:
    for pattern in PENDING, ".partial-*", f"{SHARDS}/.partial-*", f"{MODEL}*/.partial-*":
        for path in [*folder.glob(pattern)]:
            shutil.rmtree(path)
