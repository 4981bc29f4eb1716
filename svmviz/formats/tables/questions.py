"""The error that stands for a question to the user, with what the preview needs to ask it."""

from typing import TYPE_CHECKING

from svmviz.errors import InputError
from svmviz.formats.options import Options

if TYPE_CHECKING:
    from svmviz.formats.tables.loading import Loaded


class ChoiceNeededError(InputError):
    """The table has more than one plausible reading. The message names the options that choose."""

    def __init__(
        self, message: str, content: bytes | str, title: str, options: Options, loaded: "Loaded"
    ) -> None:
        super().__init__(message)
        self.content = content  # kept, because standard input cannot be read twice
        self.title = title
        self.options = options
        self.loaded = loaded
