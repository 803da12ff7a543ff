"""What takes a fresh process to measure: start-up time and peak memory."""

import json
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from .timing import race, seconds, table

_BLANK = "import spacy; spacy.blank('en')"
# Hides this package's entry points, which is all that spaCy sees of it.
_HIDDEN = """
import importlib.metadata as m
found = m.Distribution.entry_points.fget
ours = lambda point: point.value.startswith("spacy_parserker")
m.Distribution.entry_points = property(lambda d: m.EntryPoints(p for p in found(d) if not ours(p)))
"""


def start_up(text: str, models: list[str], baseline: str, rounds: int, gpu: bool) -> Iterator[str]:
    sentence = " ".join(text.split()[:20])
    rows = []
    for name in [None, *models]:
        runs = [_child(name, baseline, gpu, sentence) for _ in range(rounds)]
        figures = f"{median(r['whole'] for r in runs):.1f}", f"{runs[0]['memory']:,.0f}"
        rows.append([name or "stock transformer", *figures])
    yield table(["a new process parses one sentence", "seconds", "peak memory, MB"], rows)

    scripts = {"with": _BLANK, "without": _HIDDEN + _BLANK}
    jobs = {
        k: partial(subprocess.run, [sys.executable, "-c", v], check=True)
        for k, v in scripts.items()
    }
    times = race(jobs, 3 * rounds)
    row = [
        f"`{_BLANK}`",
        *(f"{t:.2f}" for t in times.values()),
        f"{times['with'] / times['without']:.3f}",
    ]
    yield table(["seconds", "with this package", "without", "ratio"], [row])


def scaling(text: str, model: str, gpu: bool) -> Iterator[str]:
    """A table of time and memory for one Doc of each size, made by repeating the text."""
    words = re.findall(r"[^\W_]+", text)
    inputs = {
        "100 KB of text": "".join(islice(cycle(text + "\n\n"), 100_000)),
        "1 MB of text": "".join(islice(cycle(text + "\n\n"), 1_000_000)),
        "10,000 words, no punctuation": " ".join(islice(cycle(words), 10_000)),
        "100,000 words, no punctuation": " ".join(islice(cycle(words), 100_000)),
    }
    results = [_child(model, "", gpu, each) for each in inputs.values()]
    rows = []
    for i, (name, result) in enumerate(zip(inputs, results, strict=True)):
        growth = [
            f"{result[key] / results[i - 1][key]:.1f}" if i % 2 else ""
            for key in ("seconds", "memory")
        ]
        rows.append(
            [name, f"{result['seconds']:.1f}", growth[0], f"{result['memory']:,.0f}", growth[1]]
        )
    yield table([model, "seconds", "growth", "peak memory, MB", "growth"], rows)


def _child(model: str | None, baseline: str, gpu: bool, text: str) -> dict[str, float]:
    task = json.dumps([model, baseline, gpu, text])
    command = [sys.executable, "-W", "ignore", "-m", __name__]
    start = time.perf_counter()
    done = subprocess.run(command, input=task, stdout=subprocess.PIPE, text=True, check=True)
    return json.loads(done.stdout.splitlines()[-1]) | {"whole": time.perf_counter() - start}


def _measure(model: str | None, baseline: str, gpu: bool, text: str) -> dict[str, float]:
    from ..corpus.pipelines import choose_device
    from .pipeline import load_baseline, load_model

    choose_device(gpu)
    run = (
        load_model(model, gpu) if model else lambda texts: list(load_baseline(baseline).pipe(texts))
    )
    if model:
        run(["This loads the model."])
    return {"seconds": seconds(partial(run, [text])), "memory": _peak_megabytes()}


def _peak_megabytes() -> float:
    if sys.platform == "linux":  # There, getrusage counts the parent's memory at the fork too.
        status = Path("/proc/self/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


if __name__ == "__main__":
    print(json.dumps(_measure(*json.load(sys.stdin))))
