"""Fingerprints of weights: a SHA-256 of their values, however they are stored."""

import hashlib
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from torch import Tensor

from ..files import write_files
from ..weight_files import digest

# A file system may give two changes this close together the same time.
CLOCK_STEP_SECONDS = 2


def fingerprint_tensors(tensors: Mapping[str, Tensor]) -> str:
    found = hashlib.sha256()
    for name in sorted(tensors):
        found.update(tensors[name].detach().cpu().contiguous().numpy().data)
    return found.hexdigest()


def fingerprint_file(path: Path, tensors: Mapping[str, Tensor]) -> str:
    """The fingerprint of some of a file's tensors, remembered between processes.

    It is kept in the Hugging Face cache, and worked out anew whenever the file is written to
    or replaced. Where nothing can be kept, it is worked out each time.
    """
    from huggingface_hub import constants

    status = path.stat()
    state = status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    name = digest([str(path.resolve()), state, sorted(tensors)]).hex()
    folder = Path(constants.HF_ASSETS_CACHE, "spacy-parserker", "fingerprints")
    with suppress(OSError, ValueError):
        if re.fullmatch("[0-9a-f]{64}", known := (folder / name).read_text()):
            return known
    settled = time.time() - max(status.st_mtime, status.st_ctime) > CLOCK_STEP_SECONDS
    found = fingerprint_tensors(tensors)
    if settled:
        with suppress(OSError):
            write_files(folder, {name: found.encode()})
    return found
