"""Where the parser's vectors come from. Those of the wrong encoder are never used."""

import warnings
from collections.abc import Mapping, Sequence
from itertools import takewhile

import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy_transformers import TransformerData
from thinc.api import get_torch_default_device, xp2torch
from torch import Tensor

from ..doc.records import user_data
from ..doc.sentences import DocSentence
from ..encoders.encoder import Encoder, EncoderId
from ..encoders.files import download_encoder, encoder_from_files
from ..errors import ParserkerError, ParserkerWarning
from .transformer import EncoderModel, token_rows


class Features:
    """Shares an upstream ``transformer`` that has the right weights, or runs its own."""

    def __init__(self, nlp: Language, parser: object, precision: str) -> None:
        self._nlp, self._parser, self._precision = nlp, parser, precision
        self._own: Encoder | None = None
        self._device = get_torch_default_device()
        self._warned = False

    def upstream(self) -> dict[str, EncoderModel]:
        """The earlier components that have our architecture, disabled ones too."""
        earlier = takewhile(lambda item: item[1] is not self._parser, self._nlp.components)
        models = {name: getattr(pipe, "model", None) for name, pipe in earlier}
        return {name: model for name, model in models.items() if isinstance(model, EncoderModel)}

    def required(self) -> EncoderModel:
        """The transformer that a parser trained in the pipeline listens to."""
        models = list(self.upstream().values())
        if len(models) != 1:
            raise ParserkerError(
                "With pretrained=null, the parser needs one transformer before it with the "
                f"architecture spacy-parserker.Encoder.v1, and found {len(models)}. Keep the one "
                'it was trained with, or add one with spacy_parserker.transformer_config("en").'
            )
        return models[0]

    def shared(self, wanted: EncoderId) -> EncoderModel | None:
        for name, model in self.upstream().items():
            if model.encoder.identity.fingerprint == wanted.fingerprint:
                if self._precision not in ("fp32", model.precision):
                    raise ParserkerError(
                        f"The parser shares the encoder of {name!r}, so its own precision has "
                        f"no effect. Set components.{name}.model.precision instead."
                    )
                return model
        return None

    def own(self, wanted: EncoderId) -> Encoder:
        if self._own is None:
            # Loading draws random numbers, and may come in the midst of the user's training.
            with torch.random.fork_rng(devices=[]):
                self._adopt(download_encoder(wanted.name, wanted.revision, wanted.layers), wanted)
        assert self._own is not None
        return self._own

    def encoder(self, wanted: EncoderId) -> Encoder:
        model = self.shared(wanted)
        return model.encoder if model else self.own(wanted)

    def load_own(self, files: Mapping[str, bytes], wanted: EncoderId, source: object) -> None:
        """Take the encoder that was saved beside a hash layer, if one was."""
        self._own = None
        if files:
            self._adopt(encoder_from_files(files, source), wanted)

    def stored(
        self, doc: Doc, sentences: Sequence[DocSentence], wanted: EncoderId
    ) -> Tensor | None:
        """[tokens, width], if the shared encoder left them for just these sentences."""
        data = user_data(doc).get(("._.", "trf_data", None, None))
        model = self.shared(wanted) if isinstance(data, TransformerData) else None
        if (
            model is None
            or data is None
            or data.model_output.get("stamp") != model.stamp(sentences)
        ):
            return None
        vectors = xp2torch(data.model_output["last_hidden_state"].copy())
        return vectors[torch.tensor(token_rows(doc), dtype=torch.long), 0].to(self._device)

    def encode(self, sentences: Sequence[DocSentence], wanted: EncoderId) -> Tensor:
        """[tokens, width], with no trace left on the Docs."""
        tokens = [sentence.tokens for sentence in sentences]
        if model := self.shared(wanted):
            return model.encoder(tokens, precision=model.precision)
        self._warn_of_second_pass()
        return self.own(wanted)(tokens, precision=self._precision)

    def _adopt(self, encoder: Encoder, wanted: EncoderId) -> None:
        if encoder.identity.fingerprint != wanted.fingerprint:
            raise ParserkerError(
                f"The encoder {wanted.name!r} does not have the weights that this hash layer was "
                "trained on. Use the same encoder and revision, or train the hash layer again."
            )
        self._own = encoder.to(self._device)

    def _warn_of_second_pass(self) -> None:
        nlp = self._nlp
        others = [n for n in nlp.pipe_names if "doc._.trf_data" in nlp.get_pipe_meta(n).assigns]
        if others and not self._warned:
            self._warned = True
            warnings.warn(
                f"The parser cannot use the output of {others[0]!r}, so it runs a second encoder. "
                "To share one, put a transformer made with spacy_parserker.transformer_config "
                "before it.",
                ParserkerWarning,
                stacklevel=2,
            )
