"""Writing a trained model's folder, with a card that says what it learnt from."""

from pathlib import Path
from tempfile import TemporaryDirectory

from ..errors import Option, ParserkerError
from ..files import write_files
from ..model.catalogue import CARD
from ..model.parser import FILES, ParserModel


def check_destination(output: Path, overwrite: bool) -> None:
    """Only an earlier model is ever replaced, and only when that is asked for."""
    names = {path.name for path in output.glob("[!.]*")}
    if output.is_file() or names - {*FILES, CARD} or (names and "parserker.json" not in names):
        raise ParserkerError(f"{output} exists and is no model's folder. Name a new one.")
    if names and not overwrite:
        fix = "Name a new folder, or add ", Option("overwrite", True), "."
        raise ParserkerError(f"{output} holds a model. ", *fix)


def save_model(
    model: ParserModel, output: Path, data: Path, source: str | None, lang: str, facts: list[str]
) -> None:
    """Write the model's files, and then move them in. Any other file in the folder stays."""
    network, encoder = model.network, model.encoder_id
    start = f"the model `{Path(source).name}`" if source else "a new network"
    lines = [
        f"---\nlanguage: {lang}\nbase_model: {encoder.name}\n---\n",
        f"# {output.resolve().name}\n",
        f"A constituency parser that spacy-parserker trained on `{data.name}`.",
        f"It started from {start}, on {encoder.layers} layers of `{encoder.name}`.",
        *facts,
        f"\nCategories: {', '.join(network.categories) or 'none. Its phrases have codes'}.\n",
        "Check the licences of the data, the encoder and any model that it started from.\n",
    ]
    with TemporaryDirectory(prefix=".partial-", dir=output.resolve().parent) as folder:
        model.export(scratch := Path(folder), half=True)
        write_files(scratch, {CARD: "\n".join(lines).encode(errors="replace")})
        output.resolve().mkdir(exist_ok=True)
        for name in {*FILES, CARD}:
            if (scratch / name).exists():
                (scratch / name).replace(output / name)
            else:
                (output / name).unlink(missing_ok=True)
