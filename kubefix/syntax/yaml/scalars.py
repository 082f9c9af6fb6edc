"""What a plain scalar means to Kubernetes (YAML 1.1, as go-yaml reads it), and how to spell a new one."""

import json
import re
from functools import lru_cache

from kubefix.tree.nodes import Value

_WORDS: dict[str, Value] = {
    **dict.fromkeys(["y", "Y", "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON"], True),
    **dict.fromkeys(["n", "N", "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF"], False),
    **dict.fromkeys(["", "~", "null", "Null", "NULL"], None),
}
_INTEGER = re.compile(r"[-+]?(0[xX][0-9a-fA-F]{1,16}|0[bB][01]{1,64}|0[oO][0-7]{1,22}|(0[0-7]{1,22})|0|[1-9]\d{0,19})")
_FLOAT = re.compile(r"[-+]?(\.\d+|\d+(\.\d*)?)([eE][-+]?\d+)?")
_PLAIN = re.compile(r"[A-Za-z0-9_/$][\w./@%$+=()-]*(?:[ :,][\w./@%$+=()-]+)*", re.ASCII)
# All that may stand plain in block style. Only text that was written so stays so.
_BARE = re.compile(r"(?!.*(?:: | #))[A-Za-z(][ -~]*[!-9;-~]")
# Strings to go-yaml, but times and dates to other readers.
_TIME_LIKE = re.compile(r"\d+[-:]\d[-:\d]*([Tt ].*)?")


@lru_cache(maxsize=4096)
def resolve(text: str) -> Value:
    if text in _WORDS:
        return _WORDS[text]
    if text[0] not in "0123456789+-.":
        return text
    digits = text.replace("_", "")
    if integer := _INTEGER.fullmatch(digits):
        return int(digits, 8 if integer[2] else 0)
    return float(digits) if _FLOAT.fullmatch(digits) else text


def spell(value: Value, replaced: str = "", in_flow: bool = False) -> str:
    """One line of YAML for a value, in the quotes of the text that it replaces."""
    if not isinstance(value, str):
        return json.dumps(value)
    if replaced.startswith("'") and value.isprintable():
        return "'" + value.replace("'", "''") + "'"
    was_bare = not in_flow and _BARE.fullmatch(replaced) and not _PLAIN.fullmatch(replaced)
    is_plain = (
        (_BARE if was_bare else _PLAIN).fullmatch(value) and resolve(value) == value and not _TIME_LIKE.fullmatch(value)
    )
    if is_plain and not replaced.startswith('"') and not (in_flow and re.search("[,:]", value)):
        return value
    return json.dumps(value, ensure_ascii=False)
