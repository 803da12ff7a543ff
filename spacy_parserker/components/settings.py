"""The components' plain settings, checked once."""

from dataclasses import dataclass

from ..chart.interface import MAX_BITS
from ..encoders.precision import check_precision
from ..errors import ParserkerError, check_setting
from ..model.decoding import Limits

DEFAULT_SHAPE = {"bits": 16, "order": 1, "hidden_layers": 0, "hidden_width": 384}


@dataclass(frozen=True, kw_only=True)
class TreeSettings:
    """The settings that every parser component has."""

    prefix: str
    max_length: int
    max_cells: int
    spans_key: str | None
    brackets: str | None
    set_dependencies: bool = False

    def __post_init__(self) -> None:
        check_setting("max_length", self.max_length, self.max_length >= 2, "2 or more")
        check_setting("max_cells", self.max_cells, self.max_cells >= 1, "1 or more")
        apart = self.brackets is None or self.brackets not in ("", self.spans_key)
        check_setting("brackets", self.brackets, apart, '"ents", or a key other than spans_key')

    @property
    def limits(self) -> Limits:
        return Limits(self.max_length, self.max_cells)

    @property
    def assigns(self) -> list[str]:
        """What the component writes, in the terms of ``nlp.analyze_pipes``."""
        spans = ["doc.spans"] if self.spans_key else []
        arcs = ["token.head", "token.dep", "token.pos"] if self.set_dependencies else []
        return [f"doc._.{self.prefix}constituents", "token.is_sent_start", *spans, *arcs]

    @property
    def score_name(self) -> str:
        return f"spans_{self.prefix}constituents_f"


@dataclass(frozen=True, kw_only=True)
class Settings(TreeSettings):
    """The settings of the ``parserker`` component."""

    save_encoder: bool
    set_tags: bool
    pretrained: str | None
    precision: str
    bits: int
    order: int
    hidden_layers: int
    hidden_width: int

    def __post_init__(self) -> None:
        super().__post_init__()
        check_precision(self.precision)
        check_setting(
            "pretrained", self.pretrained, self.pretrained != "", "a name, a folder or null"
        )
        check_setting("bits", self.bits, 1 <= self.bits <= MAX_BITS, f"between 1 and {MAX_BITS}")
        check_setting("order", self.order, self.order in (0, 1), "0 or 1")
        check_setting("hidden_layers", self.hidden_layers, self.hidden_layers >= 0, "0 or more")
        check_setting("hidden_width", self.hidden_width, self.hidden_width >= 1, "1 or more")
        if self.pretrained and self.shape != DEFAULT_SHAPE:
            raise ParserkerError(
                "A pretrained model brings its own bits, order and hidden layers. Leave those "
                "settings out, or set pretrained to null and train a new model."
            )

    @property
    def assigns(self) -> list[str]:
        tags = ["token.tag", "token.pos"] if self.set_tags else []
        return [*dict.fromkeys(super().assigns + tags)]

    @property
    def shape(self) -> dict[str, int]:
        """The settings that give the hash layer its shape."""
        return {name: getattr(self, name) for name in DEFAULT_SHAPE}


@dataclass(frozen=True, kw_only=True)
class EncoderSettings:
    """The settings of the architecture ``spacy-parserker.Encoder.v1``."""

    name: str
    revision: str | None
    layers: int | None
    precision: str
    frozen_layers: int | None
    mask_rate: float
    cache: str | None
    delta: str | None
    rank: int | None
    rate_factor: float
    views: int
    save_encoder: bool

    def __post_init__(self) -> None:
        check_precision(self.precision)
        for name, least in ("layers", 1), ("frozen_layers", 0), ("rank", 1):
            value = getattr(self, name)
            check_setting(name, value, value is None or value >= least, f"{least} or more, or null")
        used = self.rank is None or self.frozen_layers is not None
        check_setting("rank", self.rank, used, "null, or let some layers train with frozen_layers")
        rate = self.mask_rate
        check_setting("mask_rate", rate, 0 <= rate < 1, "at least 0 and less than 1")
        check_setting("rate_factor", self.rate_factor, self.rate_factor > 0, "a number above 0")
        check_setting("views", self.views, self.views in (1, 2), "1 or 2")
