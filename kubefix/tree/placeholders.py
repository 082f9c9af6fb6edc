"""How the tools that fill in a manifest spell their placeholders."""

import re

_NAME = r"[A-Za-z_][\w.-]{0,99}"
_CODE = r"""[^{}\r\n"\\]{1,200}"""
# A name alone: with a colon and a space, or a comma, the brackets would be YAML's own.
_BRACED = rf"(?<![{{$#%@])\{{ ?{_NAME} ?\}}"
_BRACKETED = rf"\[\[ ?[.$]?{_NAME}(?: [\w |.-]{{0,99}})?\]\]"
_ENCLOSED = rf"@@?{_NAME}@@?|%%?{_NAME}%%?|__[A-Za-z][\w.-]{{0,99}}__|<<?{_NAME}>>?|\(\( ?[\w./:-]{{1,99}} ?\)\)"

HASHED = r"#\{(?![^{}\r\n]{0,200}: )" + _CODE + rf"\}}#?|##?{_NAME}##?"  # YAML takes these for comments,
COLLECTION = f"{_BRACED}|{_BRACKETED}"  # and these for a mapping or a list
TOKEN = rf"[$%@]\{{{_CODE}\}}%?|\$\({_CODE}?\)|<%{_CODE}?%>|%\({_NAME}\)[sd]|{HASHED}|{COLLECTION}|{_ENCLOSED}"
WORD = r"\$[A-Za-z_]\w*|\b[A-Z][A-Z0-9]*+_[A-Z0-9_]+"  # a placeholder only where no text may stand

_SIGN = r"\$[{(]|\{\{|\{%|^\$[A-Za-z_]\w*$|\$[A-Z][A-Z_]|(?i:\b(?:replace|change)_me\b)|\b(?:REPLACE|CHANGE)-?ME\b"
_PLAIN = re.compile(r"[a-z0-9./:-]*|[A-Za-z][a-z0-9]*")


def has_placeholder(text: str) -> bool:
    return not _PLAIN.fullmatch(text) and re.search(f"{_SIGN}|{TOKEN}", text) is not None
