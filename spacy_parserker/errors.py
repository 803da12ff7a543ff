"""The errors and warnings that are meant for users."""

from collections.abc import Callable
from typing import NamedTuple


class Option(NamedTuple):
    """An option that a message names, by its Python name, and perhaps a value to give it."""

    name: str
    value: object = None

    def as_keyword(self) -> str:
        return f"{self.name}=" if self.value is None else f"{self.name}={self.value!r}"

    def as_flag(self) -> str:
        flag = "--" + self.name.replace("_", "-")
        return flag if self.value is None or self.value is True else f"{flag} {self.value}"

    def as_variable(self) -> str:
        value = "true" if self.value is True else self.value
        return f"--vars.{self.name}" if value is None else f"--vars.{self.name}={value}"


Spelling = Callable[[Option], str]


class Message(Exception):
    """One line, given in parts: texts, Options and other messages.

    Each front end spells the Options in its own way. As a string, it is spelt for Python.
    """

    def __str__(self) -> str:
        return spell(self, Option.as_keyword)


class ParserkerError(ValueError, Message):
    """An error from bad input or a bad setting. It gives the cause, then the fix."""


class ParserkerWarning(UserWarning, Message):
    """A warning that the result is sound, but may not be what was expected."""


def spell(message: object, spelling: Spelling) -> str:
    """The text of any error or warning, with the Options of ours spelt in the given way."""
    if isinstance(message, Message):
        return "".join(spell(part, spelling) for part in message.args)
    return spelling(message) if isinstance(message, Option) else str(message)


def check_setting(name: str | Option, value: object, valid: bool, expected: str) -> None:
    if not valid:
        raise ParserkerError("The setting ", name, f" is {value!r}. Set it to {expected}.")


def first_line(error: BaseException) -> str:
    """Another library's message, cut down to fit inside one of ours."""
    lines = str(error).strip().splitlines()
    return lines[0].rstrip(".") if lines else type(error).__name__


def needs_categories(wanted: str) -> ParserkerError:
    return ParserkerError(
        f"These trees have codes, and no categories such as {wanted}. Parse with the labelled "
        'model: config={"pretrained": "en_labelled"}, or --model en_labelled.'
    )
