"""Whole pipelines, from raw text to readable constituents, beside the baseline."""

import cProfile
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import spacy
from spacy.language import Language

from ..components.pipelines import load_pipeline
from ..doc import getters
from ..doc.sentences import split_sentences
from ..encoders.encoder import Encoder
from ..model.heads.hashing import HashLayer
from ..model.network import Network
from ..model.vectors import SharedLayers
from .timing import race, seconds, split_spec, table

BASELINE = "stock transformer"
LATENCY_SENTENCES = 20


def load_baseline(name: str) -> Language:
    nlp = spacy.blank("en")
    nlp.add_pipe("transformer", config={"model": {"name": name}})
    nlp.initialize()
    return nlp


def load_model(spec: str, gpu: bool) -> Callable[[list[str]], None]:
    """A function that parses texts and reads their trees. ``spec`` is MODEL or MODEL:PRECISION."""
    model, precision = split_spec(spec)
    nlp, prefix = load_pipeline(model, precision=precision, gpu=gpu)
    nlp.max_length = 10**9
    return partial(_parse, nlp, prefix)


def report(text: str, models: list[str], baseline: str, rounds: int, gpu: bool) -> Iterator[str]:
    stock = load_baseline(baseline)
    runners = {BASELINE: lambda texts: all(doc is not None for doc in stock.pipe(texts))}
    runners |= {spec: load_model(spec, gpu) for spec in models}  # type: ignore[misc]
    paragraphs = [part.strip() for part in re.split(r"\n\s*\n", text) if part.strip()]
    docs = map(stock.tokenizer, paragraphs)
    sentences = [s.span.text for doc in docs for s in split_sentences(doc)]
    few = sentences[:LATENCY_SENTENCES]
    # Warm up: load and compile. A GPU also tunes itself to each new shape.
    race({name: partial(run, paragraphs if gpu else few) for name, run in runners.items()}, 1)

    times = race({name: partial(run, paragraphs) for name, run in runners.items()}, rounds)
    singly = race({name: partial(_one_by_one, run, few) for name, run in runners.items()}, rounds)
    header = [f"{len(sentences)} sentences in {len(paragraphs)} Docs", "sentences a second"]
    rows = [
        [name, f"{len(sentences) / taken:.1f}", f"{times[BASELINE] / taken:.2f}"]
        + [f"{1000 * singly[name] / len(few):.1f}"]
        for name, taken in times.items()
    ]
    yield table([*header, "ratio", "one sentence, ms"], rows)

    stages = {spec: _stages(partial(runners[spec], paragraphs)) for spec in models}
    rows = [[spec, *(f"{share:.1%}" for share in each.values())] for spec, each in stages.items()]
    yield table(["share of the time", *stages[models[0]]], rows)


def _parse(nlp: Language, prefix: str, texts: list[str]) -> None:
    for doc in nlp.pipe(texts):
        getters.doc_constituents(doc, prefix)


def _one_by_one(run: Callable[[list[str]], object], texts: list[str]) -> None:
    for text in texts:
        run([text])


def _stages(job: Callable[[], object]) -> dict[str, float]:
    """Each stage's share of the time, from one more run under Python's profiler."""
    with cProfile.Profile() as profiler:
        total = seconds(job)
    times = {entry.code: entry.totaltime for entry in profiler.getstats()}

    def share(*functions: Any) -> float:
        return sum(times.get(function.__code__, 0.0) for function in functions) / total

    network = share(SharedLayers.forward, HashLayer.forward, Network.finish)
    shares = {
        "encoder": share(Encoder.encode),
        "network": network,
        "chart": share(Network.parse) - network,
        "reading": share(getters.doc_constituents),
    }
    return shares | {"tokenizer and the rest": 1 - sum(shares.values())}
