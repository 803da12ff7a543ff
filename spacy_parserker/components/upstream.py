"""The transformers that come before a parser. Vectors from the wrong encoder are never used."""

from collections.abc import Sequence
from itertools import takewhile

from spacy.language import Language
from spacy.tokens import Doc
from spacy_transformers import TransformerData
from thinc.api import xp2torch
from torch import Tensor

from ..doc.records import user_data
from ..doc.sentences import DocSentence
from ..encoders.encoder import EncoderId
from ..errors import ParserkerError
from .transformer import EncoderModel, token_rows


class Upstream:
    """The part of a pipeline before one parser."""

    def __init__(self, nlp: Language, parser: object) -> None:
        self._nlp, self._parser = nlp, parser

    def find_encoders(self) -> dict[str, EncoderModel]:
        """The earlier components that have our architecture, disabled ones too."""
        earlier = takewhile(lambda item: item[1] is not self._parser, self._nlp.components)
        models = {name: getattr(pipe, "model", None) for name, pipe in earlier}
        return {name: model for name, model in models.items() if isinstance(model, EncoderModel)}

    def name_model(self) -> str | None:
        """The model that an earlier transformer was made for, by ``transformer_config``."""
        models = (model.settings.delta for model in self.find_encoders().values())
        return next(filter(None, models), None)

    def require_encoder(self) -> EncoderModel:
        """The transformer that a parser trained in the pipeline listens to."""
        models = list(self.find_encoders().values())
        if len(models) != 1:
            raise ParserkerError(
                "With pretrained=null, the parser needs one transformer before it with the "
                f"architecture spacy-parserker.Encoder.v1, and found {len(models)}. Keep the one "
                'it was trained with, or add one with spacy_parserker.transformer_config("en").'
            )
        return models[0]

    def find_shared(self, wanted: EncoderId, precision: str) -> EncoderModel | None:
        """The transformer that has the wanted weights, if there is one."""
        for name, model in self.find_encoders().items():
            if model.encoder.identity.fingerprint == wanted.fingerprint:
                if precision not in ("fp32", model.precision):
                    raise ParserkerError(
                        f"The parser shares the encoder of {name!r}, so its own precision has "
                        f"no effect. Set components.{name}.model.precision instead."
                    )
                return model
        return None

    def list_learners(self) -> list[object]:
        """The pipeline's enabled components that train, less those that only serve others."""
        pipes = (pipe for _, pipe in self._nlp.pipeline if not hasattr(pipe, "listener_map"))
        return [pipe for pipe in pipes if getattr(pipe, "is_trainable", False)]

    def name_transformers(self) -> list[str]:
        """The names of the pipeline's enabled transformers, of any architecture."""
        nlp = self._nlp
        return [n for n in nlp.pipe_names if "doc._.trf_data" in nlp.get_pipe_meta(n).assigns]


def read_vectors(
    model: EncoderModel, doc: Doc, sentences: Sequence[DocSentence]
) -> dict[DocSentence, Tensor]:
    """Each sentence's [tokens, width], if the model left vectors for just these sentences."""
    data = user_data(doc).get(("._.", "trf_data", None, None))
    stamp = data.model_output.get("stamp") if isinstance(data, TransformerData) else None
    if data is None or stamp != model.make_stamp(sentences):
        return {}
    vectors = xp2torch(data.model_output["last_hidden_state"].copy())
    rows = vectors[token_rows(doc), 0]
    return dict(zip(sentences, rows.split([len(s.tokens) for s in sentences]), strict=True))
