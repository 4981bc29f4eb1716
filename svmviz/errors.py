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


class InputError(ValueError):
    """The data or a setting cannot be used. The message names the cause."""

    def __init__(self, message: str, remedy: Remedy | None = None) -> None:
        super().__init__(message)
        self.remedy = remedy


class NotSeparableError(ValueError):
    """No boundary of this kernel keeps the classes apart with a margin."""
