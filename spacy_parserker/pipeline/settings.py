"""The component's plain settings, checked once."""

from dataclasses import dataclass

from ..chart.interface import MAX_BITS
from ..errors import ParserkerError, check_setting
from ..nn.precision import check_precision
from .factories import DEFAULTS


@dataclass(frozen=True, kw_only=True)
class Settings:
    pretrained: str | None
    prefix: str
    precision: str
    max_length: int
    max_cells: int
    spans_key: str | None
    bits: int
    order: int

    def __post_init__(self) -> None:
        check_precision(self.precision)
        check_setting(
            "pretrained", self.pretrained, self.pretrained != "", "a name, a folder or null"
        )
        check_setting("max_length", self.max_length, self.max_length >= 2, "2 or more")
        check_setting("max_cells", self.max_cells, self.max_cells >= 1, "1 or more")
        check_setting("bits", self.bits, 1 <= self.bits <= MAX_BITS, f"between 1 and {MAX_BITS}")
        check_setting("order", self.order, self.order in (0, 1), "0 or 1")
        if self.pretrained and (self.bits, self.order) != (DEFAULTS["bits"], DEFAULTS["order"]):
            raise ParserkerError(
                "A pretrained model brings its own bits and order. Leave those settings out, "
                "or set pretrained to null and train a new model."
            )
