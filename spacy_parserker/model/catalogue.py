"""The models that ship with the package, as ``weights/catalogue.json`` lists them."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from ..errors import ParserkerError

FOLDER = Path(__file__).parents[1] / "weights"
ANY_LANGUAGE = "xx"
CARD = "README.md"


class ShippedModel(NamedTuple):
    """One entry of the catalogue. The model's files are in the folder of its name.

    language: a spaCy language code, or "xx" for every language.
    scripts: those that it was made for, as Unicode's character names begin. Empty means all.
    default: whether "auto" picks it for its language.
    """

    language: str
    kind: Literal["labelled", "unlabelled"]
    scripts: Sequence[str]
    default: bool = False


SHIPPED = {
    name: ShippedModel(**entry)
    for name, entry in json.loads((FOLDER / "catalogue.json").read_bytes()).items()
}


def choose_default(lang: str | None) -> str:
    """The model that "auto" means for a language."""
    defaults = {model.language: name for name, model in SHIPPED.items() if model.default}
    return defaults.get(str(lang), defaults[ANY_LANGUAGE])


def find_language(name: str) -> str:
    """The language of a shipped model, of a pipeline, or on a folder's card. By default, en."""
    if name in SHIPPED:
        return SHIPPED[name].language
    if Path(name, "meta.json").is_file():
        return str(json.loads(Path(name, "meta.json").read_bytes()).get("lang", "en"))
    card = Path(name, CARD).read_bytes() if Path(name, CARD).is_file() else b""
    return found[1].decode() if (found := re.match(rb"---\s+language: (\w+)", card)) else "en"


def find_folder(name: str) -> Path:
    """The folder of a shipped model, of an exported one, or of a saved pipeline's parser."""
    places = [FOLDER / name] if name in SHIPPED else [Path(name), Path(name, "parserker")]
    for folder in places:
        if (folder / "parserker.json").is_file():
            return folder
    raise ParserkerError(
        f"There is no Parserker model {name!r}. Set pretrained to {', '.join(SHIPPED)} "
        "or a folder made by `parserker train`."
    )
