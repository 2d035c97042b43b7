"""Errors whose message is written for the user. They live in the lowest layer so all can raise them."""

from citewell.resources.messages import tr


class CitewellError(Exception):
    """A failure that is shown as it is, with no traceback. The message names the cure."""


class ModelError(CitewellError):
    """A model is missing, damaged, unsuitable or crashed."""


class PromptTooLong(ModelError):
    """A prompt and its reply do not fit the model's context."""


class Cancelled(CitewellError):
    """The user stopped the work."""

    def __init__(self, message: str = "") -> None:
        super().__init__(message or tr("Cancelled."))
