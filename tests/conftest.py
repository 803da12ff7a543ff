"""Imports spaCy only inside fixtures, so tests/chart runs with just torch installed."""

import io
import os
import sys

import pytest
import torch

if "PYTEST_XDIST_WORKER" in os.environ:  # The workers share the cores out.
    os.environ["OMP_NUM_THREADS"] = "1"
    torch.set_num_threads(1)
if not torch.cuda.is_available():
    os.environ["TRITON_INTERPRET"] = "1"  # Read when Triton is first imported.


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    from .tiny import make_encoder

    return make_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory, tiny_encoder):
    from .tiny import make_model

    return make_model(tmp_path_factory.mktemp("model"), tiny_encoder)


@pytest.fixture(scope="session")
def make_nlp(tiny_model):
    import spacy

    def make(*before, lang="en", **settings):
        """``before``: the factory and config of each earlier component."""
        nlp = spacy.blank(lang)
        for factory, config in before:
            nlp.add_pipe(factory, config=config)
        nlp.add_pipe("parserker", config={"pretrained": tiny_model} | settings)
        return nlp

    return make


@pytest.fixture(scope="session")
def nlp(make_nlp):
    return make_nlp()


@pytest.fixture(scope="session")
def make_trainable(make_nlp, tiny_encoder):
    from spacy.training import Example
    from thinc.api import fix_random_seed

    from .tiny import SAMPLE

    def make(encoder=None, **settings):
        """An initialised pipeline, and examples for it."""
        model = {"@architectures": "spacy-parserker.Encoder.v1", "name": tiny_encoder, "layers": 2}
        transformer = "transformer", {"model": model | (encoder or {})}
        nlp = make_nlp(transformer, pretrained=None, **settings)
        docs = map(nlp.make_doc, SAMPLE.read_text().split("\n\n")[:2])
        examples = [Example(doc, doc) for doc in docs]
        fix_random_seed(0)
        nlp.initialize(lambda: examples)
        return nlp, examples

    return make


@pytest.fixture
def cli(monkeypatch, capsys, tiny_model, tmp_path):
    """Runs a command. Gives what it printed, or raises SystemExit with its error."""

    from spacy_parserker.cli import main

    def run(command, *arguments, stdin=""):
        line = ["parserker", command, "--model", tiny_model, "--cpu", *map(str, arguments)]
        monkeypatch.setattr(sys, "argv", line)
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        capsys.readouterr()
        try:
            main()
        except SystemExit as stop:
            if stop.code:
                raise
        return capsys.readouterr().out

    monkeypatch.chdir(tmp_path)
    return run
