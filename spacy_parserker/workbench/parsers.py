"""The model and the tokenizer for each language. Models load in the background."""

import pkgutil
import threading
import time
from collections.abc import Sequence
from functools import cache
from typing import Literal, NamedTuple

import spacy
import spacy.lang
from huggingface_hub import try_to_load_from_cache
from spacy.language import Language

from ..components.pipelines import check_language, find_parser, is_pipeline, load_pipeline
from ..errors import ParserkerError, first_line
from ..model.catalogue import ANY_LANGUAGE, choose_default, find_folder, find_language
from ..model.corrections import Corrections
from ..model.decoding import Limits
from ..model.parser import ParserModel
from ..model.sentence import Sentence
from .refusals import Unavailable, describe

LOADING_SECONDS = 120  # A request waits this long for a model that needs no download.
RETRY_SECONDS = 30  # After this long, a request tries again to load a model that failed.
State = Literal["loading", "downloading", "ready", "failed"]


class Loaded(NamedTuple):
    """A pipeline, the prefix of its parser's extensions, and that parser's model and limits."""

    nlp: Language
    prefix: str
    model: ParserModel
    limits: Limits


class Loader:
    """One model, which a thread loads."""

    def __init__(self, name: str, precision: str | None, gpu: bool | None) -> None:
        self.name, self.problem, self.started = name, "", time.monotonic()
        self.state: State = "loading"
        self.loaded: Loaded | None = None
        self._changed = threading.Condition()
        threading.Thread(target=self._load, args=(precision, gpu), daemon=True).start()

    @property
    def message(self) -> str:
        return {
            "loading": f"The model {self.name} is loading. Try again in a moment.",
            "downloading": f"The model {self.name} is still downloading its encoder, which it "
            "does only once. The terminal shows how far it has come.",
            "failed": self.problem,
        }.get(self.state, "")

    def wait(self) -> Loaded:
        """The model. A download is not waited for."""
        with self._changed:
            self._changed.wait_for(lambda: self.state != "loading", LOADING_SECONDS)
        if not self.loaded:
            raise Unavailable(self.message)
        return self.loaded

    def _load(self, precision: str | None, gpu: bool | None) -> None:
        try:
            nlp, prefix = load_pipeline(self.name, ANY_LANGUAGE, precision, gpu)
            parser = find_parser(nlp, self.name, hashing=True)
            if _must_download(model := parser.load_model()):
                self._enter("downloading")
            # This loads the encoder, and compiles the chart.
            model.correct(Sentence(["a", "b", "c"]), Corrections().add(0, 2))
            self.loaded = Loaded(nlp, prefix, model, parser.settings.limits)
            self._enter("ready")
        except Exception as error:  # No one else would hear of it.
            is_ours = isinstance(error, ParserkerError)
            self.problem = describe(error) if is_ours else f"{self.name}: {first_line(error)}."
            self._enter("failed")

    def _enter(self, state: State) -> None:
        with self._changed:
            self.state = state
            self._changed.notify_all()


class Parsers:
    """``model`` parses the language ``lang``, and others have their default models.

    adapted: for a language, the folder of a model that is used in place of its own.
    """

    def __init__(self, model: str, lang: str, precision: str | None, gpu: bool | None) -> None:
        self.model, self.lang, self.precision, self.gpu = model, lang, precision, gpu
        self.is_pipeline = is_pipeline(model)
        if model != "auto" and not self.is_pipeline:
            find_folder(model)
        self.adapted: dict[str, str] = {}
        self._loaders: dict[str, Loader] = {}
        self._tokenizers: dict[str, Language] = {}
        self._lock = threading.Lock()
        if not self.is_pipeline:
            self.find_tokenizer(lang)

    def name_original(self, lang: str) -> str:
        """A language's model before any adapting."""
        if self.model != "auto" and (
            lang == self.lang or find_language(self.model) == ANY_LANGUAGE
        ):
            return self.model
        return choose_default(lang)

    def name_model(self, lang: str) -> str:
        return self.adapted.get(lang) or self.name_original(lang)

    def use_adapted(self, adapted: dict[str, str]) -> None:
        """Change the adapted models, and let go of the earlier ones."""
        with self._lock:
            for name in set(self.adapted.values()) - set(adapted.values()):
                self._loaders.pop(name, None)
            self.adapted = adapted

    def start(self, lang: str) -> Loader:
        """A language's model, which begins to load if it has not."""
        return self._start(self.name_model(lang))

    def wait(self, lang: str) -> Loaded:
        return self._start(self.name_model(lang), may_retry=True).wait()

    def find_tokenizer(self, lang: str) -> Language:
        """A pipeline whose tokenizer and language are to be used, and nothing else of it."""
        if self.is_pipeline and lang == self.lang:
            return self._start(self.model).wait().nlp
        if lang not in self._tokenizers:
            if lang != self.lang and lang not in list_languages():
                raise ParserkerError(f"spaCy has no language {lang!r}. Choose xx for any other.")
            try:
                check_language(lang)
            except ParserkerError as error:
                if lang not in list_languages():
                    raise
                raise ParserkerError(
                    f"The tokenizer for the language {lang} is not installed. For Japanese, Korean "
                    'and Thai, run: pip install "spacy-parserker[tokenizers]". spaCy says: ', error,
                ) from None  # fmt: skip
            self._tokenizers[lang] = spacy.blank(lang)
        return self._tokenizers[lang]

    def _start(self, name: str, may_retry: bool = False) -> Loader:
        with self._lock:
            old = self._loaders.get(name)
            is_due = (
                old and old.state == "failed" and time.monotonic() > old.started + RETRY_SECONDS
            )
            if not old or (may_retry and is_due):
                self._loaders[name] = Loader(name, self.precision, self.gpu)
            return self._loaders[name]


@cache
def list_languages() -> Sequence[str]:
    """The codes of spaCy's languages."""
    return [module.name for module in pkgutil.iter_modules(spacy.lang.__path__) if module.ispkg]


def _must_download(model: ParserModel) -> bool:
    if model.is_encoder_loaded or model.has_own_base:
        return False
    name, revision = model.encoder_id[:2]
    files = "model.safetensors", "pytorch_model.bin"
    return not any(isinstance(try_to_load_from_cache(name, x, None, revision), str) for x in files)
