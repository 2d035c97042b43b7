"""What a run may use, and how its failures are worded."""

from dataclasses import dataclass


class CodeFailed(Exception):
    """The code raised an error or was stopped. The message is short enough for a model to read."""


@dataclass(frozen=True)
class Limits:
    seconds: float = 10.0
    megabytes: int = 1024
    output_bytes: int = 16_000

    @property
    def out_of_time(self) -> str:
        return f"stopped at the time limit of {self.seconds:g} seconds"

    @property
    def out_of_memory(self) -> str:
        return f"stopped at the memory limit of {self.megabytes} MB"

    @property
    def too_much_output(self) -> str:
        return f"stopped at the output limit of {self.output_bytes} bytes"
