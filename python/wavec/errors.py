"""The exceptions that wavec raises."""


class Error(Exception):
    """The input is invalid, uses something that wavec or the target lacks, or faults on the emulator.

    `line` and `column` count from 1, and are None if the error has no place in the input.
    """

    def __init__(self, message: str, line: int | None = None, column: int | None = None) -> None:
        super().__init__(message, line, column)
        self.message, self.line, self.column = message, line, column

    def __str__(self) -> str:
        return self.message if self.line is None else f"{self.line}:{self.column}: {self.message}"


class InternalError(Error):
    """A fault in wavec."""
