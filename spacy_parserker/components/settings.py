"""The components' plain settings, checked once."""

from dataclasses import dataclass

from ..chart.interface import MAX_BITS
from ..encoders.precision import check_precision
from ..errors import ParserkerError, check_setting
from ..factories import DEFAULTS

_SHAPE = ("bits", "order", "hidden_layers", "hidden_width")


@dataclass(frozen=True, kw_only=True)
class TreeSettings:
    """Those of every parser."""

    prefix: str
    max_length: int
    max_cells: int
    spans_key: str | None
    brackets: str | None

    def __post_init__(self) -> None:
        check_setting("max_length", self.max_length, self.max_length >= 2, "2 or more")
        check_setting("max_cells", self.max_cells, self.max_cells >= 1, "1 or more")
        apart = self.brackets is None or self.brackets not in ("", self.spans_key)
        check_setting("brackets", self.brackets, apart, '"ents", or a key other than spans_key')


@dataclass(frozen=True, kw_only=True)
class Settings(TreeSettings):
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
        if self.pretrained and any(DEFAULTS[name] != x for name, x in self.shape.items()):
            raise ParserkerError(
                "A pretrained model brings its own bits, order and hidden layers. Leave those "
                "settings out, or set pretrained to null and train a new model."
            )

    @property
    def shape(self) -> dict[str, int]:
        """Of the hash layer."""
        return {name: getattr(self, name) for name in _SHAPE}
