"""Bytes to text and back, without changing one of them."""

import codecs
from typing import NamedTuple

_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


class Encoding(NamedTuple):
    mark: bytes = b""
    codec: str = "utf-8"
    bare_returns: bool = False

    def encode(self, text: str) -> bytes:
        if self.bare_returns:
            text = text.replace("\n", "\r")
        return self.mark + text.encode(self.codec, "surrogateescape")


def decode(data: bytes) -> tuple[str, Encoding]:
    """Bytes that are not UTF-8 survive as lone surrogates. Broken UTF-16 raises `UnicodeError`."""
    mark, codec = next((pair for pair in _MARKS if data.startswith(pair[0])), (b"", "utf-8"))
    text = data[len(mark) :].decode(codec, "surrogateescape" if codec == "utf-8" else "strict")
    bare_returns = "\n" not in text and "\r" in text
    return text.replace("\r", "\n") if bare_returns else text, Encoding(mark, codec, bare_returns)
