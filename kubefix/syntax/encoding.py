"""Bytes to text and back, in the encodings that kubectl reads."""

import codecs
import json


def decode(data: bytes, errors: str = "replace") -> str:
    return data.decode(json.detect_encoding(data), errors)


def encode(text: str, like: bytes) -> bytes:
    """In the encoding of the bytes that the text was decoded from."""
    if like.startswith(codecs.BOM_UTF16_BE):  # Python's own UTF-16 has the byte order of the machine
        return codecs.BOM_UTF16_BE + text.encode("utf-16-be")
    return text.encode(json.detect_encoding(like), "surrogateescape")
