"""Write the training configs: ``python -m project.scripts.configs``.

spaCy's configs cannot include each other, and ``spacy train`` needs a whole one. So each is
made from ``parts/base.cfg`` and a part of its own name, which holds only what differs.
"""

from itertools import takewhile
from pathlib import Path

from spacy.language import DEFAULT_CONFIG
from spacy.util import load_config

from spacy_parserker.files import write_files

CONFIGS = Path(__file__).parents[1] / "configs"


def make_configs() -> dict[str, str]:
    """Each config's text, by its file's name."""
    # `spacy debug data` needs spaCy's own defaults spelt out too.
    base, texts = DEFAULT_CONFIG.merge(load_config(CONFIGS / "parts/base.cfg")), {}
    for part in sorted(set(CONFIGS.glob("parts/*.cfg")) - {CONFIGS / "parts/base.cfg"}):
        lines = part.read_text("utf-8").splitlines(keepends=True)
        comment = "".join(takewhile(lambda line: line.startswith("#"), lines))
        origin = f"# Made from parts/base.cfg and parts/{part.name} by project/scripts/configs.py."
        body = base.merge(load_config(part)).to_str(interpolate=False)
        texts[part.name] = f"{comment}{origin}\n\n{body}\n"
    return texts


if __name__ == "__main__":
    write_files(CONFIGS, {name: text.encode() for name, text in make_configs().items()})
