"""The errors that the jobs raise."""

from citewell.models.errors import Cancelled, CitewellError, ModelError, PromptTooLong

__all__ = ["Cancelled", "CitewellError", "Damaged", "InputError", "ModelError", "PromptTooLong"]


class InputError(CitewellError):
    """Bad input. The message names the file, the place and the cure."""


class Damaged(InputError):
    """A database in the data folder is damaged. The job `rebuild` mends it."""
