"""The errors that have an HTTP status of their own. Any other of ours is a 400."""

from ..errors import Option, ParserkerError, spell


class Missing(ParserkerError):
    status = 404


class Conflict(ParserkerError):
    """What a request would change is no longer as its sender saw it."""

    status = 409


class TooLarge(ParserkerError):
    status = 413


class Unavailable(ParserkerError):
    """The same request may work later."""

    status = 503


def describe(error: BaseException) -> str:
    """An error's line for the page, where the language is chosen and not given as a flag."""

    def spelling(option: Option) -> str:
        return "the language chooser, or lang" if option.name == "lang" else option.as_flag()

    return spell(error, spelling)
