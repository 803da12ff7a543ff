"""The commands that train a user's own pipeline, and that put it to use."""

from pathlib import Path

from spacy.cli.package import package as spacy_package
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_parserker import cli
from spacy_parserker.components.pipelines import choose_device
from spacy_parserker.doc.references import reference_doc
from spacy_parserker.errors import ParserkerError, check_setting
from spacy_parserker.files import replacing
from spacy_parserker.learning.calibrating import calibrate_model
from spacy_parserker.model.catalogue import find_folder
from spacy_parserker.model.parser import ParserModel
from spacy_parserker.training import run, teaching
from spacy_parserker.treebanks.penn import read_treebank

from . import stages
from .assets import choose_treebank, gum_split
from .stages import CONFIGS
from .variables import ENCODER, Variables


def train(given: Variables) -> None:
    settings = given.run_settings(given.choose_corpus()) | given.length | given.language
    run.train(Path(given.config), given.output, settings | given.settings, given.gpu)


def teach(given: Variables) -> None:
    """The teachers vote on a tree for each sentence of the text."""
    first = stages.going_on_from(model := Path(given.model))
    given.lang = lang = first["nlp.lang"]
    settings = given.run_settings(given.choose_corpus()) | stages.teaching_by(model)
    config = Path(given.config or CONFIGS / f"teachers{'' if lang == 'en' else '-any'}.cfg")
    if lang != "en" and not given.config and stages.shares_encoder(model, "xx"):
        settings["vars.xx_mask_rate"] = first[f"{ENCODER}.mask_rate"]
    settings |= {"nlp.lang": lang} | stages.settings_for(config, given.settings)
    teaching.teach(config, given.output, settings, given.gpu)


def distil(given: Variables) -> None:
    """A student learns the teachers' trees."""
    if not given.taught.is_file():
        raise ParserkerError(f"There are no trees in {given.taught}. Run the teach command first.")
    settings = given.run_settings(given.taught) | stages.student_of(Path(given.model))
    settings |= given.length | stages.settings_for(config := CONFIGS / "distil.cfg", given.settings)
    run.train(config, given.output, settings, given.gpu)


def train_labelled(given: Variables) -> None:
    print(f"Training on the trees of {given.corpus or 'GUM, as --vars.corpus names none'}.")
    trees = Path(given.corpus) if given.corpus else gum_split(given.gum, "train")
    is_clear = not (given.source and given.encoder)
    check_setting("encoder", given.encoder, is_clear, "nothing: the source brings one")
    start = stages.starting_from(given.source) if given.source else given.language
    settings = given.run_settings(trees) | given.length | start | {"nlp.lang": given.lang}
    config = Path(given.config)
    is_usual = config == CONFIGS / "labelled.cfg" and "training." not in given.set
    run.train(config, given.output, settings | given.settings, given.gpu, suit_data=is_usual)


def evaluate(given: Variables) -> None:
    gpu = choose_device(given.gpu >= 0, given.gpu)
    cli.evaluate([choose_treebank(given.treebank)], [given.model], gpu=gpu)


def convert(given: Variables) -> None:
    """Write trees as gold Docs, for ``spacy evaluate``."""
    vocab, trees = Vocab(), read_treebank([choose_treebank(given.treebank)])
    with replacing(given.output) as scratch:
        DocBin(docs=(reference_doc(vocab, tree) for tree in trees)).to_disk(scratch)
    print(f"Wrote {len(trees)} trees to {given.output}.")


def export(given: Variables) -> None:
    """Write a trained pipeline's model to a folder for the ``pretrained`` setting."""
    if given.output.exists():
        raise ParserkerError(f"{given.output} exists. Remove it, or choose another --vars.export.")
    with replacing(given.output) as scratch:
        stages.load_trained(Path(given.model)).export(scratch)
    print(f"Set pretrained to {str(given.output)!r} to use this model.")


def calibrate(given: Variables) -> None:
    """Fit an exported labelled model's probabilities to trees that it has not trained on."""
    treebank, folder = given.treebank, find_folder(str(Path(given.model).resolve()))
    check_setting("treebank", treebank, bool(treebank), "held-out trees, with --vars.treebank")
    model = ParserModel.load(folder, "fastest")
    calibrate_model(model, read_treebank([choose_treebank(treebank)], encoding=given.encoding))
    model.export(folder)
    print(f"The probabilities of {given.model} are calibrated.")


def package(given: Variables) -> None:
    spacy_package(
        Path(given.model), given.output, name=given.name, version=given.version,
        create_sdist=False, create_wheel=True, silent=False,
    )  # fmt: skip
