"""The errors and warnings that are meant for users."""


class ParserkerError(ValueError):
    """An error from bad input or a bad setting. It is one line: the cause, then the fix."""


class ParserkerWarning(UserWarning):
    """A warning that the result is sound, but may not be what was expected."""


def check_setting(name: str, value: object, valid: bool, expected: str) -> None:
    if not valid:
        raise ParserkerError(f"The setting {name} is {value!r}. Set it to {expected}.")


def first_line(error: BaseException) -> str:
    """Another library's message, cut down to fit inside one of ours."""
    lines = str(error).strip().splitlines()
    return lines[0].rstrip(".") if lines else type(error).__name__


def needs_categories(wanted: str) -> ParserkerError:
    return ParserkerError(
        f"These trees have codes, and no categories such as {wanted}. Parse with the labelled "
        'model: config={"pretrained": "en_labelled"}, or --model en_labelled.'
    )
