"""The errors whose message is written for the user."""

from typing import Literal, TypeAlias

# The changes that the window can offer as one click.
Remedy: TypeAlias = Literal[
    "soft-margin",
    "finish",
    "standardize",
    "auto-solver",
    "lower-nu",
    "raise-nu",
    "lower-gamma",
    "lower-c",
]

_CONTEXT = 40  # characters of a formula that a message quotes on each side of a mistake


class InputError(ValueError):
    """The data or a setting cannot be used. The message names the cause."""

    def __init__(self, message: str, remedy: Remedy | None = None) -> None:
        super().__init__(message)
        self.remedy = remedy


class FormulaError(InputError):
    """A mistake in a typed formula, from the character at `start` to the one before `stop`."""

    def __init__(self, problem: str, text: str, start: int, stop: int) -> None:
        before = text[max(0, start - _CONTEXT) : start]
        marked = f"{before}»{text[start:stop][:_CONTEXT]}«{text[stop : stop + _CONTEXT]}"
        shown = "".join(each if each.isprintable() else " " for each in marked)
        super().__init__(f'At character {start + 1} of the formula "{shown}": {problem}')
        self.problem, self.start, self.stop = problem, start, stop


class NotSeparableError(ValueError):
    """No boundary of this kernel keeps the classes apart with a margin."""
