"""Stand-ins for standard streams that the caller has closed, as with `>&-`."""

import io
import os
import sys
from typing import Any, NoReturn

from kubefix.errors import UsageError


class _ClosedStream(io.BytesIO):
    def __init__(self, name: str) -> None:
        self.name = name

    def read(self, size: int | None = -1) -> NoReturn:
        raise UsageError(f"Standard {self.name} is closed.")

    def write(self, data: Any) -> int:
        return self.read() if data else 0


def replace_closed() -> None:
    """A result that goes nowhere is an error. Only messages may be dropped."""
    for number, (attribute, name) in enumerate((("stdin", "input"), ("stdout", "output"), ("stderr", ""))):
        if getattr(sys, attribute) is None:
            # Else the next file to be opened would get this number, and with it a child's output.
            os.dup2(os.open(os.devnull, os.O_RDWR), number)
            stream = _ClosedStream(name) if name else io.BytesIO()
            setattr(sys, attribute, io.TextIOWrapper(stream, "utf-8", write_through=True))
