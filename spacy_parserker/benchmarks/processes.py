"""What takes a fresh process to measure: start-up time and peak memory."""

import json
import random
import re
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from .timing import race, seconds, split_spec, table

_BLANK = "import spacy; spacy.blank('en')"
_IMPORT = "from spacy_parserker.components.pipelines import load_pipeline"
# Hides this package's entry points, which is all that spaCy sees of it.
_HIDDEN = """
import importlib.metadata as m
found = m.Distribution.entry_points.fget
ours = lambda point: point.value.startswith("spacy_parserker")
m.Distribution.entry_points = property(lambda d: m.EntryPoints(p for p in found(d) if not ours(p)))
"""


def start_up(text: str, models: list[str], baseline: str, rounds: int, gpu: bool) -> Iterator[str]:
    """A table of the time that a new process takes to parse one sentence."""
    sentence = " ".join(text.split()[:20])
    blank, setup = f"`{_BLANK}`", "import spacy; " + "spacy.require_gpu(); " * gpu
    stock = (
        f"nlp.add_pipe('transformer', config={ {'model': {'name': baseline}} }); nlp.initialize()"
    )
    scripts = {
        blank: _BLANK,
        "the same without this package": _HIDDEN + _BLANK,
        "stock transformer": f"{setup}nlp = spacy.blank('en'); {stock}; nlp({sentence!r})",
    }
    for spec in models:
        model, precision = split_spec(spec)
        load = f"nlp, _ = load_pipeline({model!r}, precision={precision!r}, gpu={gpu})"
        scripts[spec] = f"{_IMPORT}; {load}; nlp({sentence!r})"
    memory: dict[str, float] = {}

    def run(name: str) -> None:
        code = f"{scripts[name]}\nfrom {__name__} import peak_megabytes; print(peak_megabytes())"
        done = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True)
        memory[name] = float(done.stdout.split()[-1])

    times = race({name: partial(run, name) for name in scripts}, rounds)
    rows = [
        [k, f"{t:.1f}", f"{t / times[blank]:.2f}", f"{memory[k]:,.0f}"] for k, t in times.items()
    ]
    yield table(["a new process", "seconds", "ratio", "peak memory, MB"], rows)


def scaling(text: str, model: str, gpu: bool) -> Iterator[str]:
    """A table of time and memory for one Doc of each size, made by repeating the text."""
    words = re.findall(r"[^\W_]+", text)
    inputs = {
        "100 KB of text": "".join(islice(cycle(text + "\n\n"), 100_000)),
        "1 MB of text": "".join(islice(cycle(text + "\n\n"), 1_000_000)),
        "10,000 words, no punctuation": " ".join(islice(cycle(words), 10_000)),
        "100,000 words, no punctuation": " ".join(islice(cycle(words), 100_000)),
    }
    results = [_child(model, gpu, each) for each in inputs.values()]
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


def service(text: str, model: str, gpu: bool) -> Iterator[str]:
    """A table of a process's peak memory as it answers calls, each with 1 to 150 words."""
    result = _child(model, gpu, text, calls=5000)
    early, late = result["early"], result["memory"]
    row = [model, f"{early:,.0f}", f"{late:,.0f}", f"{late / early - 1:.1%}"]
    yield table(["peak memory, MB", "after 500 calls", "after 5,000", "growth"], [row])


def _child(model: str, gpu: bool, text: str, calls: int = 0) -> dict[str, float]:
    """The time and the peak memory of parsing a text in a new process."""
    command, task = (
        [sys.executable, "-W", "ignore", "-m", __name__],
        json.dumps([model, gpu, text, calls]),
    )
    done = subprocess.run(command, input=task, stdout=subprocess.PIPE, text=True, check=True)
    return json.loads(done.stdout.splitlines()[-1])


def _measure(model: str, gpu: bool, text: str, calls: int = 0) -> dict[str, float]:
    from .pipeline import load_model

    run = load_model(model, gpu)
    run(["This loads the model."])
    if not calls:
        return {"seconds": seconds(partial(run, [text])), "memory": peak_megabytes()}
    words, rng, peaks = text.split(), random.Random(0), []
    for _ in range(calls):
        start, size = rng.randrange(len(words)), round(150 ** rng.random())
        run([" ".join(words[start : start + size])])
        peaks.append(peak_megabytes())
    return {"early": peaks[calls // 10], "memory": peaks[-1]}


def peak_megabytes() -> float:
    if sys.platform == "linux":  # There, getrusage counts the parent's memory at the fork too.
        status = Path("/proc/self/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6
    if sys.platform == "win32":
        return float("nan")
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


if __name__ == "__main__":
    print(json.dumps(_measure(*json.load(sys.stdin))))
