"""Imports go one way, and parsing imports little."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from importlib.util import resolve_name

from .tiny import ROOT

LEVELS = [
    "__init__ __main__ factories",
    "cli workbench",
    "benchmarks running",
    "training",
    "indexes",
    "corpus",
    "documents",
    "components",
    "doc",
    "learning",
    "model",
    "encoders baselines",
    "evaluation render",
    "treebanks analysis",
    "patterns",
    "chart trees",
]
MODULES = {
    ".".join(file.relative_to(ROOT).with_suffix("").parts): file
    for file in ROOT.glob("spacy_parserker/**/*.py")
}


def imports(module):
    """All that a module imports, inside its functions too."""
    for node in ast.walk(ast.parse(MODULES[module].read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            name = resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
            for alias in node.names:
                candidates = f"{name}.{alias.name}", f"{name}.__init__"
                yield next((x for x in candidates if x in MODULES), name)


def level(module):
    """A module outside every folder is at the bottom."""
    found = (i for i, names in enumerate(LEVELS) if module.split(".")[1] in names.split())
    return next(found, len(LEVELS))


def test_imports_go_down_and_never_in_a_circle():
    graph = {module: set(imports(module)) & MODULES.keys() for module in MODULES}
    assert not [(a, b) for a in graph for b in graph[a] if level(b) < level(a)]
    assert len(list(TopologicalSorter(graph).static_order())) == len(MODULES)


def test_the_lower_levels_name_no_spacy():
    lower = [module for module in MODULES if level(module) >= LEVELS.index("learning")]
    assert not [(a, b) for a in lower for b in imports(a) if b.startswith(("spacy.", "thinc"))]


def test_the_package_needs_no_mocks():
    assert not [a for a in MODULES for b in imports(a) if b.startswith("unittest")]


def test_parsing_imports_only_what_it_needs():
    code = """
import sys, spacy
nlp = spacy.blank("en")
before = {name for name in sys.modules if not name.startswith("spacy_parserker")}
nlp.add_pipe("parserker", config={"pretrained": "en_small"})
assert nlp("The boat sank.")[:]._.parse_string
unwanted = ("transformers", "spacy_parserker.training", "duckdb", "nltk", "matplotlib", "torch._dynamo")
print([name for name in set(sys.modules) - before if name.startswith(unwanted)])
"""  # noqa: E501
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.stdout == "[]\n", result.stderr
