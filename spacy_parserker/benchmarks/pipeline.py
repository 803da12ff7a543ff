"""Whole pipelines, from raw text to readable constituents, beside the baseline."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from typing import Any
from unittest.mock import patch

import spacy
from spacy.language import Language

from ..components.pipelines import load_pipeline
from ..doc import getters
from ..doc.sentences import split_sentences
from ..encoders.encoder import Encoder
from ..model import decoding
from ..model.hash_layer import HashLayer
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
    sentences = [doc[s.start : s.end].text for doc in docs for s in split_sentences(doc)]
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
    """Each stage's share of the time, from one more run with a stopwatch around each."""
    spent: Counter[str] = Counter()
    places = {
        "encoder": (Encoder, "encode"),
        "hash layer": (HashLayer, "chart"),
        "chart": (decoding, "_best_trees"),
        "reading": (getters, "doc_constituents"),
    }

    def timed(stage: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def wrapper(*args: Any, **kwargs: Any) -> Any:
            results = []
            spent[stage] += seconds(lambda: results.append(function(*args, **kwargs)))  # type: ignore[assignment]
            return results[0]

        return wrapper

    with ExitStack() as stack:
        for stage, (owner, name) in places.items():
            stack.enter_context(patch.object(owner, name, timed(stage, getattr(owner, name))))
        total = seconds(job)
    spent["chart"] -= spent["hash layer"]  # Which is called inside it.
    shares = {stage: spent[stage] / total for stage in places}
    return shares | {"tokenizer and the rest": 1 - sum(shares.values())}
