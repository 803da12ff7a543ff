"""The public interface. Each line of public.txt is a promise: add lines, and change none."""

import inspect
from importlib.metadata import distribution
from pathlib import Path

import spacy
import srsly
import typer
from spacy.tokens import Doc, Span, Token

import spacy_parserker
from spacy_parserker import errors
from spacy_parserker.cli import app

ROOT = Path(__file__).parents[1]


def arguments(name, function):
    yield name
    for place, x in enumerate(inspect.signature(function).parameters.values()):
        default = "" if x.default is x.empty else f" = {x.default!r}"
        yield f"{name} {'*' if x.kind is x.KEYWORD_ONLY else place} {x.name}{default}"


def describe():
    for name in spacy_parserker.__all__:
        yield from arguments(f"function {name}", getattr(spacy_parserker, name))
    for kind in errors.ParserkerError, errors.ParserkerWarning:
        yield f"class {kind.__name__} {kind.__base__.__name__}"
    spacy_parserker.register_extensions("pinned_")
    for owner, names in zip((Doc, Span, Token), extensions(), strict=True):
        yield from (f"extension {owner.__name__} {x[7:]}" for x in names if x.startswith("pinned_"))
    nlp = spacy.blank("en")
    for point in distribution("spacy-parserker").entry_points:
        if point.group == "spacy_factories":
            settings = nlp.get_factory_meta(point.name).default_config
            yield from (f"setting {point.name} {key} = {x!r}" for key, x in settings.items())
        elif point.group != "console_scripts":
            yield from arguments(f"registered {point.name}", point.load())
    for name, command in typer.main.get_command(app).commands.items():
        for x in command.params:
            yield from (f"command {name} {flag}" for flag in [*x.opts, *x.secondary_opts])
    project = srsly.read_yaml(ROOT / "project.yml")
    yield from (f"variable {name}" for name in project["vars"])
    yield from (
        f"workflow {x}" for x in [*project["workflows"], *(c["name"] for c in project["commands"])]
    )


def extensions():
    known = spacy.tokens.underscore.Underscore
    return known.doc_extensions, known.span_extensions, known.token_extensions


def test_every_promise_is_kept():
    promised = (ROOT / "tests/public.txt").read_text("utf-8").splitlines()
    assert len(promised) > 200
    assert not set(promised) - set(describe())
