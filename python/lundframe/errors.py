"""The failures that users can cause, each with the exit status that the command gives it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class LundframeError(Exception):
    """A failure whose message says all that the user needs: it is shown without a traceback."""

    exit_status = 1


class ConfigurationError(LundframeError):
    """A wrong option, property, column or model. Running again cannot help."""

    exit_status = 2


class CompilationError(ConfigurationError):
    """C++ that the interpreter cannot compile."""


class InputError(LundframeError):
    """An input that is missing, unreadable or corrupt. Another copy of it may work."""

    exit_status = 3


class OutputError(LundframeError):
    """The output could not be written."""

    exit_status = 4


@contextmanager
def blamed_on(owner: object) -> Iterator[None]:
    """Says in any error from the block whose it is."""
    try:
        yield
    except LundframeError as error:
        raise type(error)(f"{owner}: {error}") from None


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name: the nearest known one, or else all of a short list."""
    names = sorted(known)
    if close := get_close_matches(word, names, n=1):
        return f'; did you mean "{close[0]}"?'
    return f"; there are {', '.join(names)}" if 0 < len(names) <= 12 else ""
